import argparse
import sys
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from infra import preflight
from infra.bundles import ROOT
from infra.preflight import account, models, stack
from infra.preflight.findings import Check, Finding, attempt
from infra.tenants import Tenant, load_tenants
from pincite.errors import ConfigurationError


def findings(tenant: Tenant) -> Iterator[Finding]:
    yield (credentials := attempt("credentials", partial(account.credentials, tenant)))
    if credentials.verdict == "FAIL":
        return
    checks: dict[str, Check] = {
        "bootstrap": account.bootstrap,
        "stack": stack.state,
        "search": account.search,
        "web adapter": account.web_adapter,
        "concurrency": account.concurrency,
        "memory": account.memory,
        **({"domain": account.certificate} if tenant.domain else {}),
        **({"budget": account.budget} if tenant.monthly_budget else {}),
        **({"textract": models.textract} if tenant.textract_calls else {}),
    }
    for name, check in checks.items():
        yield attempt(name, partial(check, tenant))
    for model in tenant.models:
        yield attempt(model.key, partial(models.access, tenant, model))


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m infra.preflight", description=preflight.__doc__)
    parser.add_argument("ids", nargs="*", metavar="TENANT", help="default: all of them")
    parser.add_argument("--tenants", type=Path, default=ROOT / "tenants.toml", metavar="FILE")
    options = parser.parse_args(arguments)
    try:
        tenants = load_tenants(options.tenants)
    except ConfigurationError as error:
        parser.exit(2, f"{error}\n")
    # A tenant may be given by its id, or by its stack's name as in `cdk deploy`.
    by_name = {name: tenant for tenant in tenants for name in (tenant.name, tenant.id)}
    if unknown := [id for id in options.ids if id not in by_name]:
        known = ", ".join(tenant.id for tenant in tenants)
        parser.exit(2, f"{options.tenants} has no tenant {unknown[0]}: it has {known}.\n")
    failures = 0
    for tenant in [by_name[id] for id in options.ids] or tenants:
        print(f"{tenant.name} in {tenant.region}")
        for finding in findings(tenant):
            print(f"{finding.verdict:<4}  {finding.name:<17} {finding.detail}", flush=True)
            failures += finding.verdict == "FAIL"
    print("Mend what failed, and check again." if failures else "Ready to deploy.")
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
