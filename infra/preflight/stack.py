"""Whether what is already deployed, or left over, goes with the tenants file."""

from infra.preflight.findings import CautionError, ask
from infra.tenants import Tenant
from pincite.errors import ConfigurationError

# From these states, the CDK creates the stack anew.
_NOT_CREATED = ("", "ROLLBACK_COMPLETE", "REVIEW_IN_PROGRESS")


def state(tenant: Tenant) -> str:
    name, region = tenant.name, tenant.region
    stacks = ask("cloudformation", region, "describe_stacks", absent="ValidationError", StackName=name)
    stack = stacks["Stacks"][0] if stacks else {}
    status = stack.get("StackStatus", "")
    found = ask("dynamodb", region, "describe_table", absent="ResourceNotFoundException", TableName=name)
    if status in _NOT_CREATED:
        return _first_deployment(tenant, has_table=bool(found))
    if status.endswith("IN_PROGRESS"):
        raise ConfigurationError(f"The stack is in {status}: wait for that to end.")
    if status in ("ROLLBACK_FAILED", "DELETE_FAILED"):
        raise ConfigurationError(
            f"The stack is in {status}. If it never held data, run `aws dynamodb update-table "
            f"--region {region} --table-name {name} --no-deletion-protection-enabled`, then delete the "
            "stack and what it leaves."
        )
    if status == "UPDATE_ROLLBACK_FAILED":
        raise ConfigurationError(f"The stack is in {status}: run `npx aws-cdk rollback {name}`.")
    has_key = any(output["OutputKey"] == "KeyArn" for output in stack.get("Outputs", []))
    if has_key != tenant.customer_managed_key:
        raise ConfigurationError(
            "`customer_managed_key` cannot be changed on a deployed tenant: set it to "
            f"{str(has_key).lower()}, or deploy a new tenant and copy the uploads."
        )
    if "deletion_protection" in tenant.model_fields_set:
        return "Deployed."
    if found and found["Table"].get("DeletionProtectionEnabled"):
        raise ConfigurationError(
            "Deploying would lift the table's protection: set `deletion_protection` to true, or to false."
        )
    raise CautionError("The tenant is deployed, so you can now set `deletion_protection = true`.")


def _first_deployment(tenant: Tenant, *, has_table: bool) -> str:
    if has_table:
        raise ConfigurationError(
            f"An earlier {tenant.name} has left its data, whose names a new stack needs: choose another id, "
            'or follow "Removing a tenant" in docs/operations.md.'
        )
    if tenant.deletion_protection:
        raise ConfigurationError(
            "Set `deletion_protection` after the first deployment, which it would keep from rolling back."
        )
    return "This will be the first deployment."
