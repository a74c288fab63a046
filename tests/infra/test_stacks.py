import json
import os
import re
import subprocess
import sys
from itertools import permutations
from pathlib import Path
from unittest.mock import patch

import pytest

from infra.bundles import ROOT
from infra.tenant_settings import as_environment
from infra.tenants import Tenant
from pincite.settings import load_settings
from tests.infra.rights import allows, allows_model, index_permissions
from tests.infra.synthesis import empty_bundles, new_app

pytestmark = pytest.mark.slow

STEPS = ["intake", "extract", "chunk", "embed", "publish"]
FUNCTIONS = [*STEPS, "dead_letter", "sweep", "api"]
TITAN = "amazon.titan-embed-text-v2:0"
STREAM = "bedrock:InvokeModelWithResponseStream"


def settings_of(template):
    with patch.dict(os.environ, template.resolve(template.functions["api"]["Environment"]["Variables"])):
        return load_settings()


def consumers(template):
    """(the function's name, the mapping, the queue's logical id)"""
    for mapping in template.of_type("Lambda::EventSourceMapping").values():
        function = template.resources[mapping["FunctionName"]["Ref"]]["Properties"]
        source, attribute = mapping["EventSourceArn"]["Fn::GetAtt"]
        if attribute != "StreamArn":
            yield function["FunctionName"].partition("_")[2], mapping, source


def methods(template):
    """By "GET /path"."""
    resources = template.of_type("ApiGateway::Resource")

    def path(reference):
        resource = resources.get(reference.get("Ref"))
        return f"{path(resource['ParentId'])}/{resource['PathPart']}" if resource else ""

    found = template.of_type("ApiGateway::Method").values()
    return {f"{method['HttpMethod']} {path(method['ResourceId']) or '/'}": method for method in found}


def test_templates_pass_cfn_lint(templates):
    command = [
        Path(sys.executable).with_name("cfn-lint"),
        *(template.path for template in templates.values()),
    ]
    result = subprocess.run(command, capture_output=True, text=True)
    assert (result.returncode, result.stdout) == (0, "")


def test_templates_pass_cdk_nag(acme):
    assert json.loads(acme.path.with_name("validation-report.json").read_text())["pluginReports"] == []


def test_cdk_nag_still_finds_a_wildcard_that_has_no_reason(tmp_path):
    from aws_cdk import aws_iam as iam

    from infra.app import add_stacks

    app = new_app(tmp_path)
    add_stacks(app, [Tenant(id="careless", region="eu-west-1")], empty_bundles(tmp_path))
    role = app.node.find_child("pincite-careless").node.find_child("Functions").roles["intake"]
    role.add_to_policy(iam.PolicyStatement(actions=["s3:GetObject"], resources=["*"]))
    with pytest.raises(RuntimeError, match="contains wildcard permissions"):
        app.synth()
    (report,) = json.loads((tmp_path / "validation-report.json").read_text())["pluginReports"]
    assert [violation["ruleName"] for violation in report["violations"]] == ["AwsSolutions-IAM5[Resource::*]"]


def test_stateful_resources_keep_their_logical_ids_and_names_and_outlive_the_stack(acme):
    kept = {
        id: resource["Properties"]
        for id, resource in acme.resources.items()
        if (resource.get("DeletionPolicy"), resource.get("UpdateReplacePolicy"))
        == ("RetainExceptOnCreate", "Retain")
    }
    names = ("BucketName", "TableName", "UserPoolName", "GroupName", "Name")
    assert {id: next((kept[id][name] for name in names if name in kept[id]), None) for id in kept} == {
        "StorageUploadsBDC5E374": "pincite-acme-uploads-000000000000-us-east-1",
        "StorageUploadsPolicy7DCAB874": None,
        "StorageFiles48C02C92": "pincite-acme-files-000000000000-us-east-1",
        "StorageFilesPolicy836729C0": None,
        "StorageTableB43FDCE7": "pincite-acme",
        "SearchCollectionE9B440CC": "pincite-acme",
        "SearchGroup6861A11C": "pincite-acme",
        "SignInPoolFD298EFA": "pincite-acme",
        "SignInPoolReadersD644BA1D": "readers",
        "SignInPoolWriters9C99CB14": "writers",
        "SignInPoolAdmins6F1E29D7": "admins",
    }


def test_queues_keep_their_logical_ids(acme):
    assert set(acme.of_type("SQS::Queue")) == {
        "QueuesDeadLettersF0D5D2AD",
        "QueuesIntake1E4F1171",
        "QueuesExtract9B583047",
        "QueuesChunkD498D36E",
        "QueuesEmbed60340FE1",
        "QueuesPublishDFF6A6F8",
    }


def test_stores_are_private_encrypted_and_recoverable(acme):
    for bucket in acme.of_type("S3::Bucket").values():
        assert set(bucket["PublicAccessBlockConfiguration"].values()) == {True}
        assert bucket["BucketEncryption"]["ServerSideEncryptionConfiguration"]
        assert bucket["VersioningConfiguration"] == {"Status": "Enabled"}
        assert bucket["LifecycleConfiguration"]["Rules"][0]["NoncurrentVersionExpiration"] == {
            "NoncurrentDays": 35
        }
    assert acme.only("DynamoDB::Table")["PointInTimeRecoverySpecification"]["PointInTimeRecoveryEnabled"]
    assert all(queue["SqsManagedSseEnabled"] for queue in acme.of_type("SQS::Queue").values())
    assert [group["RetentionInDays"] for group in acme.of_type("Logs::LogGroup").values()] == [30] * 9


@pytest.mark.parametrize("kind", ["S3::Bucket", "SQS::Queue", "SNS::Topic"])
def test_plain_http_is_refused(acme, kind):
    refusing = json.dumps(
        [
            statement["Resource"]
            for policy in acme.of_type(f"{kind}Policy").values()
            for statement in policy["PolicyDocument"]["Statement"]
            if statement["Effect"] == "Deny"
            and statement["Condition"] == {"Bool": {"aws:SecureTransport": "false"}}
        ]
    )
    assert {id in refusing for id in acme.of_type(kind)} == {True}


def test_only_events_may_publish_them_and_it_reads_only_documents_changes(acme, laws):
    bus = "arn:aws:events:us-east-1:000000000000:event-bus/default"
    ours, forged = {"events:source": "pincite"}, {"events:source": "payments"}
    assert [f for f in acme.functions if allows(acme, f, "events:PutEvents", bus, **ours)] == ["events"]
    assert not allows(acme, "events", "events:PutEvents", bus, **forged)
    (mapping,) = (m for m in acme.of_type("Lambda::EventSourceMapping").values() if "StartingPosition" in m)
    (only,) = mapping["FilterCriteria"]["Filters"]
    assert json.loads(only["Pattern"]) == {"dynamodb": {"Keys": {"pk": {"S": ["documents"]}}}}
    assert mapping.keys().isdisjoint({"MaximumRetryAttempts", "MaximumRecordAgeInSeconds"})
    assert "events" not in laws.functions
    assert "StreamSpecification" not in laws.only("DynamoDB::Table")


def test_every_queue_is_worked_with_capped_concurrency_and_room_for_its_function(labs):
    caps = {}
    for name, mapping, id in consumers(labs):
        queue = labs.resources[id]["Properties"]
        assert queue["VisibilityTimeout"] >= 6 * labs.functions[name]["Timeout"]
        assert ("RedrivePolicy" in queue) == (name != "dead_letter")
        assert (mapping["BatchSize"], mapping["FunctionResponseTypes"]) == (1, ["ReportBatchItemFailures"])
        caps[name] = mapping["ScalingConfig"]["MaximumConcurrency"]
    assert caps == {"intake": 5, "extract": 3, "chunk": 5, "embed": 2, "publish": 5, "dead_letter": 2}


def test_no_function_may_feed_its_own_queue_or_an_earlier_one(acme):
    queues = {name: acme.arn(id) for name, _, id in consumers(acme)}
    order = [*STEPS, "dead_letter"]
    for position, name in enumerate(order):
        fed = [step for step in order if allows(acme, name, "sqs:SendMessage", queues[step])]
        assert all(order.index(step) > position for step in fed)
        assert fed or name == "dead_letter"


def test_only_the_api_may_change_uploads(acme):
    (bucket,) = (id for id in acme.of_type("S3::Bucket") if "Uploads" in id)
    for action in ("s3:PutObject", "s3:DeleteObject"):
        assert [f for f in FUNCTIONS if allows(acme, f, action, f"{acme.arn(bucket)}/uploads/a.pdf")] == [
            "api"
        ]
    assert not allows(acme, "api", "s3:GetObject", f"{acme.arn(bucket)}/elsewhere/a.pdf")


def test_only_embed_and_sweep_may_write_to_the_index(acme):
    rights = {name: index_permissions(acme, name, "pincite_acme_-titan") for name in FUNCTIONS}
    assert [name for name in FUNCTIONS if rights[name]] == ["embed", "publish", "sweep", "api"]
    assert [name for name in FUNCTIONS if "WriteDocument" in rights[name]] == ["embed", "sweep"]


def test_a_tenant_may_call_its_own_models_and_no_others(acme, labs, laws):
    assert [f for f in FUNCTIONS if allows_model(acme, f, STREAM, "us.anthropic.claude-sonnet-5-5")] == [
        "publish",
        "api",
    ]
    assert [f for f in FUNCTIONS if allows_model(acme, f, "bedrock:InvokeModel", TITAN)] == ["embed", "api"]
    assert allows_model(labs, "api", STREAM, "global.anthropic.claude-haiku-5-5")
    assert allows_model(labs, "api", "bedrock:InvokeModel", "cohere.rerank-v3-5:0")
    assert allows(labs, "api", "bedrock:Rerank", "*")
    assert [f for f in FUNCTIONS if allows_model(labs, f, STREAM, "us.anthropic.claude-opus-5-5")] == ["api"]
    assert allows_model(labs, "api", STREAM, "us.anthropic.claude-fable-5")
    assert not allows_model(acme, "api", STREAM, "anthropic.claude-sonnet-5-5")
    assert not allows_model(acme, "api", STREAM, "global.anthropic.claude-sonnet-5-5")
    assert not allows_model(laws, "api", STREAM, "us.anthropic.claude-sonnet-5-5")


def test_the_functions_take_just_the_language_models_that_they_are_granted(templates):
    for template in templates.values():
        statements = template.policy_of("api")["Statement"]
        profiles = re.findall(
            r'inference-profile/([^"]+)', json.dumps([s for s in statements if s["Action"] == STREAM])
        )
        assert set(settings_of(template).granted_models) == {f"bedrock:{id}" for id in profiles}


def test_the_previous_embedder_stays_allowed_while_the_new_index_is_built(labs):
    for model in (TITAN, "cohere.embed-v4:0"):
        assert allows_model(labs, "api", "bedrock:InvokeModel", model)
        assert allows_model(labs, "embed", "bedrock:InvokeModel", model)


def test_textract_is_allowed_only_as_far_as_the_settings_use_it(acme, labs, laws):
    actions = ("textract:DetectDocumentText", "textract:AnalyzeDocument")
    for function in ("extract", "api"):
        allowed = [[allows(each, function, action, "*") for action in actions] for each in (acme, labs, laws)]
        assert allowed == [[True, False], [True, True], [False, False]]
    allowed = [[allows(each, "chunk", action, "*") for action in actions] for each in (acme, labs, laws)]
    assert allowed == [[True, False], [True, False], [False, False]]


def test_no_policy_of_one_tenant_matches_a_resource_of_another(templates):
    kinds = (
        "S3::Bucket",
        "DynamoDB::Table",
        "SQS::Queue",
        "Logs::LogGroup",
        "KMS::Key",
        "OpenSearchServerless::Collection",
    )

    through_s3 = {"kms:ViaService": "s3.us-east-1.amazonaws.com"}

    def reachable(owner, caller):
        arns = [owner.arn(id) for kind in kinds for id in owner.of_type(kind)]
        arns += [f"{owner.arn(id)}/uploads/a.pdf" for id in owner.of_type("S3::Bucket")]
        variables = owner.functions["api"]["Environment"]["Variables"]
        index = f"{variables['PINCITE_OPENSEARCH_INDEX_PREFIX']}-titan"
        arns.append(f"arn:aws:es:us-east-1:000000000000:domain/shared/{index}/_search")
        found = set()
        for function in caller.functions:
            listed = [statement["Action"] for statement in caller.policy_of(function)["Statement"]]
            actions = {a for entry in listed for a in ([entry] if isinstance(entry, str) else entry)}
            for action in actions - {"dynamodb:ListStreams"}:  # it takes no resource, and gives only names
                of_service = [arn for arn in arns if arn.split(":")[2] == action.partition(":")[0]]
                allowed = [arn for arn in of_service if allows(caller, function, action, arn, **through_s3)]
                found |= {arn.split(":")[2] for arn in allowed}
        return found

    own = set().union(*(reachable(template, template) for template in templates.values()))
    assert own == {"s3", "dynamodb", "sqs", "logs", "kms", "aoss", "es"}
    for owner, caller in permutations(templates.values(), 2):
        assert reachable(owner, caller) == set()
    assert index_permissions(templates["acme"], "embed", "pincite_acme-labs_-titan") == set()


def test_a_collection_is_next_generation_and_scales_to_zero(acme):
    group = acme.only("OpenSearchServerless::CollectionGroup")
    assert (group["Generation"], group["StandbyReplicas"]) == ("NEXTGEN", "ENABLED")
    assert sorted(group["CapacityLimits"].values()) == [0, 0, 4, 4]
    (id,) = acme.of_type("OpenSearchServerless::Collection")
    assert acme.resources[id]["Properties"]["CollectionGroupName"] == group["Name"]
    assert set(acme.of_type("OpenSearchServerless::CollectionGroup")) <= set(acme.resources[id]["DependsOn"])


def test_a_tenant_in_a_shared_group_is_deployed_after_its_owner(labs):
    assert not labs.of_type("OpenSearchServerless::CollectionGroup")
    assert labs.only("OpenSearchServerless::Collection")["CollectionGroupName"] == "pincite-acme"
    manifest = json.loads(labs.path.with_name("manifest.json").read_text())
    assert "pincite-acme" in manifest["artifacts"][labs.name]["dependencies"]


def test_a_tenant_with_its_own_domain_gets_no_collection(laws):
    assert not any("OpenSearchServerless" in resource["Type"] for resource in laws.resources.values())
    settings = settings_of(laws)
    assert (settings.opensearch_endpoint, settings.opensearch_service) == ("https://search.example.com", "es")
    index = f"arn:aws:es:us-east-1:000000000000:domain/shared/{settings.opensearch_index_prefix}-titan"
    assert allows(laws, "embed", "es:ESHttpPost", f"{index}/_bulk")
    assert not allows(laws, "api", "es:ESHttpPost", f"{index}/_bulk")
    assert allows(laws, "publish", "es:ESHttpPost", f"{index}/_count")


def test_the_functions_read_the_tenants_settings_back(acme, labs):
    settings = settings_of(labs)
    assert (settings.chunk_size, settings.layout, settings.auth) == (1500, "textract", "gateway")
    assert settings_of(acme).cors_origins == ["https://shop.example.com"]
    assert as_environment({"cross_pages": False}) == {"PINCITE_CROSS_PAGES": "false"}


def test_only_the_page_sign_in_settings_health_and_preflights_are_public(acme):
    routes = methods(acme)
    public = {route for route, method in routes.items() if method["AuthorizationType"] == "NONE"}
    gets = {"GET /", "GET /static/{proxy+}", "GET /v1/health", "GET /v1/sign-in"}
    assert {route for route in public if not route.startswith("OPTIONS")} == gets
    assert set(routes) - public == {"ANY /v1/{proxy+}"}
    assert routes["ANY /v1/{proxy+}"]["AuthorizationScopes"] == ["pincite/read", "pincite/write"]


def test_every_route_streams_from_a_regional_throttled_api(labs):
    assert {method["Integration"]["ResponseTransferMode"] for method in methods(labs).values()} == {"STREAM"}
    assert labs.functions["api"]["Environment"]["Variables"]["AWS_LWA_INVOKE_MODE"] == "response_stream"
    assert labs.only("ApiGateway::RestApi")["EndpointConfiguration"]["Types"] == ["REGIONAL"]
    assert labs.only("ApiGateway::Stage")["MethodSettings"][0]["ThrottlingRateLimit"] == 5


def test_our_own_deadline_comes_before_lambdas_and_the_gateways(templates):
    for template in templates.values():
        settings, function = settings_of(template), template.functions["api"]["Timeout"]
        gateway = methods(template)["ANY /v1/{proxy+}"]["Integration"]["TimeoutInMillis"] / 1000
        assert settings.opensearch_timeout < settings.answer_seconds < function < gateway < 300
        assert function < settings.purge_grace_seconds


def test_the_page_signs_in_by_code_without_a_secret_and_may_upload(acme):
    (api,) = acme.of_type("ApiGateway::RestApi")
    origin = f"https://{acme.resolve({'Ref': api})}.execute-api.us-east-1.amazonaws.com"
    variables = acme.functions["api"]["Environment"]["Variables"]
    client = acme.resolve(acme.resources[variables["PINCITE_COGNITO_CLIENT_ID"]["Ref"]]["Properties"])
    assert (client["AllowedOAuthFlows"], client["GenerateSecret"]) == (["code"], False)
    assert client["ExplicitAuthFlows"] == ["ALLOW_REFRESH_TOKEN_AUTH"]
    assert client["CallbackURLs"] == [f"{origin}/{acme.only('ApiGateway::Stage')['StageName']}/"]
    assert acme.only("Cognito::UserPool")["AdminCreateUserConfig"]["AllowAdminCreateUserOnly"]
    uploads = acme.resolve(acme.resources[variables["PINCITE_UPLOADS_BUCKET"]["Ref"]]["Properties"])
    (rule,) = uploads["CorsConfiguration"]["CorsRules"]
    assert (rule["AllowedMethods"], rule["AllowedOrigins"]) == (
        ["POST"],
        [origin, "https://shop.example.com"],
    )


def test_a_companys_secret_stays_out_of_the_template(labs):
    details = labs.only("Cognito::UserPoolIdentityProvider")["ProviderDetails"]
    assert details["client_secret"].startswith("{{resolve:secretsmanager:pincite/acme-labs/oidc:")


def test_a_sign_in_domain_avoids_the_words_that_cognito_refuses(laws):
    assert "aws" not in laws.only("Cognito::UserPoolDomain")["Domain"]


def test_alarms_reach_the_tenants_address_and_each_is_explained(acme):
    (topic,) = acme.of_type("SNS::Topic")
    assert acme.only("SNS::Subscription")["Endpoint"] == "ops@example.com"
    statements = acme.only("SNS::TopicPolicy")["PolicyDocument"]["Statement"]
    assert {"Service": "cloudwatch.amazonaws.com"} in [
        s["Principal"] for s in statements if s["Effect"] == "Allow"
    ]
    manual = (ROOT / "docs" / "operations.md").read_text()
    for alarm in acme.of_type("CloudWatch::Alarm").values():
        assert alarm["AlarmActions"] == [{"Ref": topic}]
        assert f"`{alarm['AlarmName'].partition('_')[2]}`" in manual


def test_the_outputs_and_the_group_that_the_deploy_guide_uses_are_in_the_stack(acme):
    guide = (ROOT / "docs" / "guides" / "deploy.md").read_text()
    outputs = set(re.findall(r"\$\(output (\w+)\)", guide))
    assert outputs
    assert outputs <= acme.content["Outputs"].keys()
    groups = [group["GroupName"] for group in acme.of_type("Cognito::UserPoolGroup").values()]
    assert re.search(r"--group-name (\w+)", guide)[1] in groups


def test_the_dashboard_shows_every_metric_that_the_code_counts(acme):
    sources = [
        path.read_text() for folder in ("shared", "functions") for path in (ROOT / folder).rglob("*.py")
    ]
    calls = re.findall(r"(?:services|services\(\)|home)\.count\((.*)", "\n".join(sources))
    counted = {name for call in calls for name in re.findall(r'"([A-Z][\w.]+)', call)}
    body = acme.only("CloudWatch::Dashboard")["DashboardBody"]["Fn::Join"][1]
    shown = "".join(part for part in body if isinstance(part, str))
    assert {"FeedbackUp", "FeedbackDown", "DeadLetters", "Answers"} <= counted
    assert [name for name in counted if f'"Pincite","{name}' not in shown] == []
