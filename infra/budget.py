from aws_cdk import aws_budgets as budgets
from aws_cdk import aws_sns as sns
from constructs import Construct

from infra.tenants import COST_TAGS, Tenant

Budget = budgets.CfnBudget
_ALERTS = (("ACTUAL", 80), ("ACTUAL", 100), ("FORECASTED", 100))
"""In per cent of the budget."""


def add_budget(scope: Construct, tenant: Tenant, dollars: float, topic: sns.Topic) -> None:
    # Budgets documents `user:` before a tag's key, and Cost Explorer, whose filter this is, does not.
    tagged = [
        Budget.ExpressionProperty(
            tags=Budget.TagValuesProperty(key=prefix + tag, values=[tenant.id], match_options=["EQUALS"])
        )
        for prefix in ("", "user:")
        for tag in COST_TAGS
    ]
    budget = Budget(
        scope,
        "Budget",
        budget=Budget.BudgetDataProperty(
            budget_name=f"{tenant.name}-{tenant.region}",
            budget_type="COST",
            time_unit="MONTHLY",
            budget_limit=Budget.SpendProperty(amount=dollars, unit="USD"),
            filter_expression=Budget.ExpressionProperty(or_=tagged),
            metrics=["UnblendedCost"],
        ),
        # Alerts go to the topic, since changing an email subscriber would replace the budget and fail.
        notifications_with_subscribers=[
            Budget.NotificationWithSubscribersProperty(
                notification=Budget.NotificationProperty(
                    notification_type=kind,
                    comparison_operator="GREATER_THAN",
                    threshold=share,
                    threshold_type="PERCENTAGE",
                ),
                subscribers=[Budget.SubscriberProperty(subscription_type="SNS", address=topic.topic_arn)],
            )
            for kind, share in _ALERTS
        ],
    )
    budget.node.add_dependency(topic.node.find_child("Policy"))
