"""What a company's review asks for. `test_stacks.py` runs cfn-lint and cdk-nag on the same tenant."""

import json
import re

import pytest

from tests.infra.rights import allows

pytestmark = pytest.mark.slow

CONTROLS = (
    "Budgets::Budget",
    "WAFv2::WebACL",
    "KMS::Key",
    "KinesisFirehose::DeliveryStream",
    "ApiGateway::DomainName",
)


def protections(template):
    return [
        template.only("DynamoDB::Table").get("DeletionProtectionEnabled", False),
        template.only("Cognito::UserPool").get("DeletionProtection") == "ACTIVE",
        template.only("OpenSearchServerless::Collection").get("DeletionProtection") == "ENABLED",
    ]


def test_each_control_is_off_unless_asked_for(acme, bank):
    assert [kind for kind in CONTROLS if acme.of_type(kind)] == []
    assert [kind for kind in CONTROLS if bank.of_type(kind)] == list(CONTROLS)


def test_controls_rename_nothing_that_a_tenant_has_without_them(acme, bank):
    def ids(template):
        varying = (
            "ApiGateway::Deployment",
            "Lambda::Permission",
            "Lambda::EventSourceMapping",
            "SNS::Subscription",
        )
        kept = (id for id, item in template.resources.items() if not item["Type"].endswith(varying))
        return {id for id in kept if "Widget" not in id}

    assert ids(acme) <= ids(bank)


def test_nothing_is_protected_from_a_rollback_until_the_tenant_says_so(acme, bank, labs):
    assert protections(acme) + protections(bank) == [False] * 6
    assert protections(labs) == [True] * 3


def test_the_key_encrypts_every_store_and_outlives_the_stack(bank):
    (id,) = bank.of_type("KMS::Key")
    kinds = ("S3::Bucket", "DynamoDB::Table", "SQS::Queue", "SNS::Topic", "Logs::LogGroup")
    stores = {
        name: properties
        for kind in (*kinds, "OpenSearchServerless::Collection")
        for name, properties in bank.of_type(kind).items()
    }
    (plain,) = (name for name, properties in stores.items() if f'"{id}"' not in json.dumps(properties))
    assert plain.startswith("AccessLogsBucket")
    assert bank.resources[id]["DeletionPolicy"] == "RetainExceptOnCreate"
    assert bank.only("KMS::Key")["EnableKeyRotation"]


def test_each_role_may_use_the_key_through_every_store_that_it_may_use_and_in_no_other_way(bank):
    (key,) = map(bank.arn, bank.of_type("KMS::Key"))
    for function in bank.functions:
        stores = set(re.findall(r'"(s3|sqs|dynamodb|aoss|logs):[A-Z]', json.dumps(bank.policy_of(function))))
        assert stores > {"logs"}
        for store in stores:
            through = {"kms:ViaService": f"{store}.us-east-1.amazonaws.com"}
            assert allows(bank, function, "kms:Decrypt", key, **through)
            assert allows(bank, function, "kms:GenerateDataKey", key, **through)
        for action in ("kms:Decrypt", "kms:Encrypt", "kms:GenerateDataKey"):
            assert not allows(bank, function, action, key), function
            assert not allows(
                bank, function, action, key, **{"kms:ViaService": "ssm.us-east-1.amazonaws.com"}
            )
    with_rights = [p for p in bank.of_type("IAM::Policy").values() if "kms:" in json.dumps(p)]
    assert len(with_rights) == len(bank.functions)


def test_the_keys_policy_admits_the_roles_and_the_services_that_write_for_the_tenant(bank):
    admitted = {}
    for statement in bank.resolve(bank.only("KMS::Key")["KeyPolicy"])["Statement"]:
        (principals,) = statement["Principal"].values()
        admitted |= dict.fromkeys([principals] if isinstance(principals, str) else principals, statement)
    assert admitted.pop("arn:aws:iam::000000000000:root")["Action"] == "kms:*"
    assert {name.partition(".")[0] for name in admitted} == {"s3", "cloudwatch", "budgets", "logs"}
    for statement in admitted.values():
        assert {"kms:Decrypt", "kms:GenerateDataKey*"} <= set(statement["Action"])
        assert "000000000000" in json.dumps(statement["Condition"])


def test_both_buckets_and_the_gateway_log_to_a_bucket_that_no_rollback_must_empty(bank):
    buckets = bank.of_type("S3::Bucket")
    (logs,) = (id for id in buckets if "LoggingConfiguration" not in buckets[id])
    assert bank.resources[logs]["DeletionPolicy"] == "Retain"
    assert buckets[logs].keys().isdisjoint({"BucketName", "AccessControl"})
    (policy,) = (p for p in bank.of_type("S3::BucketPolicy").values() if p["Bucket"] == {"Ref": logs})
    assert json.dumps(policy).count("logging.s3.amazonaws.com") == 2
    ((id, stream),) = bank.of_type("KinesisFirehose::DeliveryStream").items()
    assert stream["DeliveryStreamName"].startswith("amazon-apigateway-")
    assert stream["ExtendedS3DestinationConfiguration"]["BucketARN"] == {"Fn::GetAtt": [logs, "Arn"]}
    setting = bank.only("ApiGateway::Stage")["AccessLogSetting"]
    assert setting["DestinationArn"] == {"Fn::GetAtt": [id, "Arn"]}
    assert "$context.requestId" in json.loads(setting["Format"]).values()
    assert not bank.of_type("ApiGateway::Account")


def test_the_web_acl_guards_the_stage_and_lets_a_long_text_through(bank):
    (stage,) = bank.of_type("ApiGateway::Stage")
    assert stage in json.dumps(bank.only("WAFv2::WebACLAssociation")["ResourceArn"])
    rules = {rule["Name"]: rule["Statement"] for rule in bank.only("WAFv2::WebACL")["Rules"]}
    overrides = rules["AWSManagedRulesCommonRuleSet"]["ManagedRuleGroupStatement"]["RuleActionOverrides"]
    assert {"Name": "SizeRestrictions_BODY", "ActionToUse": {"Count": {}}} in overrides
    assert rules["Rate"]["RateBasedStatement"]["Limit"] == 3000


def test_the_budget_counts_the_tenants_resources_and_its_roles_model_calls(bank):
    budget, tag = bank.only("Budgets::Budget"), {"Key": "pincite:tenant", "Value": "acme-bank"}
    assert budget["Budget"]["BudgetLimit"] == {"Amount": 500, "Unit": "USD"}
    counted = {
        (each["Tags"]["Key"], *each["Tags"]["Values"]) for each in budget["Budget"]["FilterExpression"]["Or"]
    }
    assert {("pincite:tenant", "acme-bank"), ("iamPrincipal/pincite:tenant", "acme-bank")} <= counted
    for kind in ("IAM::Role", "OpenSearchServerless::CollectionGroup", "OpenSearchServerless::Collection"):
        assert all(tag in resource["Tags"] for resource in bank.of_type(kind).values())
    assert "budgets.amazonaws.com" in json.dumps(bank.only("SNS::TopicPolicy"))


def test_the_page_signs_in_and_uploads_on_its_own_domain_and_still_on_the_gateways(bank):
    (page,) = (c for c in bank.of_type("Cognito::UserPoolClient").values() if "CallbackURLs" in c)
    own, gateways = bank.resolve(page["CallbackURLs"])
    assert (own, bank.content["Outputs"]["Url"]["Value"]) == ("https://docs.example.com/",) * 2
    (uploads,) = (b for b in bank.of_type("S3::Bucket").values() if "CorsConfiguration" in b)
    (rule,) = bank.resolve(uploads["CorsConfiguration"]["CorsRules"])
    assert rule["AllowedOrigins"] == ["https://docs.example.com", gateways.removesuffix("/live/")]
    assert "BasePath" not in bank.only("ApiGateway::BasePathMapping")
