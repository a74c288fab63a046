from aws_cdk import aws_apigateway as apigateway
from aws_cdk import aws_wafv2 as waf
from constructs import Construct

from infra.tenants import Tenant

Acl = waf.CfnWebACL

# AWS's rule groups, each with the rules that only count. A body is a question or a text to check, which may
# quote any attack and be longer than 8 KB.
_GROUPS = {
    "AWSManagedRulesAmazonIpReputationList": [],
    "AWSManagedRulesCommonRuleSet": [
        "SizeRestrictions_BODY",
        "CrossSiteScripting_BODY",
        "EC2MetaDataSSRF_BODY",
        "GenericLFI_BODY",
        "GenericRFI_BODY",
    ],
    "AWSManagedRulesKnownBadInputsRuleSet": [
        "JavaDeserializationRCE_BODY",
        "Log4JRCE_BODY",
        "ReactJSRCE_BODY",
    ],
}
_WINDOW_SECONDS = 300
_SHARE_PER_ADDRESS = 1 / 2
"""The share of the gateway's throttle that one address may use. A whole office may be one address."""


def protect(parent: Construct, tenant: Tenant, stage: apigateway.Stage) -> None:
    limit = int(tenant.limits.requests_per_second * _WINDOW_SECONDS * _SHARE_PER_ADDRESS)
    rate = Acl.RateBasedStatementProperty(
        aggregate_key_type="IP", limit=limit, evaluation_window_sec=_WINDOW_SECONDS
    )
    rules = [
        Acl.RuleProperty(
            name="Rate",
            priority=0,
            statement=Acl.StatementProperty(rate_based_statement=rate),
            action=Acl.RuleActionProperty(block={}),
            visibility_config=_metrics("Rate"),
        ),
        *(_managed(name, priority) for priority, name in enumerate(_GROUPS, 1)),
    ]
    acl = Acl(
        parent,
        "WebAcl",
        name=tenant.name,
        scope="REGIONAL",
        default_action=Acl.DefaultActionProperty(allow={}),
        rules=rules,
        visibility_config=_metrics(tenant.name),
    )
    waf.CfnWebACLAssociation(parent, "WebAclOnStage", resource_arn=stage.stage_arn, web_acl_arn=acl.attr_arn)


def _managed(name: str, priority: int) -> waf.CfnWebACL.RuleProperty:
    counted = [
        Acl.RuleActionOverrideProperty(name=rule, action_to_use=Acl.RuleActionProperty(count={}))
        for rule in _GROUPS[name]
    ]
    group = Acl.ManagedRuleGroupStatementProperty(
        vendor_name="AWS", name=name, rule_action_overrides=counted or None
    )
    return Acl.RuleProperty(
        name=name,
        priority=priority,
        statement=Acl.StatementProperty(managed_rule_group_statement=group),
        override_action=Acl.OverrideActionProperty(none={}),
        visibility_config=_metrics(name),
    )


def _metrics(name: str) -> waf.CfnWebACL.VisibilityConfigProperty:
    # A sampled request would show its token to whoever may open the console.
    return Acl.VisibilityConfigProperty(
        metric_name=name, cloud_watch_metrics_enabled=True, sampled_requests_enabled=False
    )
