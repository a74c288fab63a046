import json
from http import HTTPStatus

from aws_cdk import Duration, Stack
from aws_cdk import aws_apigateway as apigateway
from aws_cdk import aws_certificatemanager as acm
from aws_cdk import aws_cognito as cognito
from aws_cdk import aws_lambda as lambda_
from constructs import Construct

from infra.access_logs import AccessLogs
from infra.exceptions import allow
from infra.sign_in import SCOPES
from infra.tenants import Domain, Tenant
from infra.web_acl import protect

STAGE = "live"
_PUBLIC_PATHS = ("/", "/static/{proxy+}", "/v1/health", "/v1/sign-in")
_OWN_ERRORS = {
    "UNAUTHORIZED": (401, "unauthorized", "Sign in, and send an access token."),
    "MISSING_AUTHENTICATION_TOKEN": (404, "not_found", "There is no such route."),
    "REQUEST_TOO_LARGE": (413, "too_large", "The request is too large."),
    "THROTTLED": (429, "busy", "There are too many requests: try again shortly."),
    "DEFAULT_5XX": (503, "unavailable", "The service did not answer: try again."),
}


class Gateway(Construct):
    """A Regional REST API, the only kind that streams and lets a reply pause for over 30 seconds."""

    def __init__(self, scope: Construct, tenant: Tenant, logs: AccessLogs | None) -> None:
        super().__init__(scope, "Gateway")
        self.api = apigateway.RestApi(
            self,
            "Api",
            rest_api_name=tenant.name,
            endpoint_types=[apigateway.EndpointType.REGIONAL],
            cloud_watch_role=False,
            # Without this the gateway decodes each body as UTF-8, and spoils a CSV in another encoding.
            binary_media_types=["*/*"],
            deploy_options=apigateway.StageOptions(
                stage_name=STAGE,
                throttling_rate_limit=tenant.limits.requests_per_second,
                throttling_burst_limit=tenant.limits.burst,
            ),
        )
        self.api.node.try_remove_child("Endpoint")
        # Not `api.url`, which waits for the stage, and so for the function that needs this URL first.
        origin = f"https://{self.api.rest_api_id}.execute-api.{tenant.region}.{Stack.of(self).url_suffix}"
        self.origins, self.urls = [origin], [f"{origin}/{STAGE}/"]
        """The tenant's own domain first. The gateway's address goes on working beside it."""
        self.dns_target = self._add_domain(tenant.domain) if tenant.domain else None
        for kind, problem in _OWN_ERRORS.items():
            self._reply_with_problem(kind, *problem)
        allow(self.api, "APIG2", "The app validates each request, and says what is wrong with it.")
        allow(
            self.api,
            "APIG6",
            "Execution logs need one role for the whole account. The function logs instead.",
        )
        if logs:
            logs.record(self.api.deployment_stage)
        else:
            allow(
                self.api, "APIG1", "The tenant decides, with `access_logs`. The function logs each request."
            )
        if tenant.web_acl:
            protect(self, tenant, self.api.deployment_stage)
            self._reply_with_problem("WAF_FILTERED", 403, "forbidden", "The firewall refused this request.")
        else:
            allow(
                self.api, "APIG3", "The tenant decides, with `web_acl`: one costs more than an idle tenant."
            )

    def _add_domain(self, domain: Domain) -> str:
        self.origins.insert(0, f"https://{domain.name}")
        self.urls.insert(0, f"https://{domain.name}/")
        return apigateway.DomainName(
            self,
            "Domain",
            domain_name=domain.name,
            certificate=acm.Certificate.from_certificate_arn(self, "Certificate", domain.certificate),
            endpoint_type=apigateway.EndpointType.REGIONAL,
            security_policy=apigateway.SecurityPolicy.TLS_1_2,
            mapping=self.api,
        ).domain_name_alias_domain_name

    def route_to(self, function: lambda_.Function, pool: cognito.UserPool) -> None:
        assert function.timeout
        integration = apigateway.LambdaIntegration(
            function,
            response_transfer_mode=apigateway.ResponseTransferMode.STREAM,
            timeout=function.timeout.plus(Duration.seconds(10)),
            allow_test_invoke=False,
        )
        protected = self.api.root.resource_for_path("/v1/{proxy+}")
        protected.add_method(
            "ANY",
            integration,
            authorizer=apigateway.CognitoUserPoolsAuthorizer(self, "Tokens", cognito_user_pools=[pool]),
            # With scopes named, the gateway takes an access token that has any of them, and no ID token.
            authorization_scopes=SCOPES,
        )
        resources = [self.api.root.resource_for_path(path) for path in _PUBLIC_PATHS]
        public = [resource.add_method("GET", integration) for resource in resources]
        public += [resource.add_method("OPTIONS", integration) for resource in (*resources, protected)]
        for method in public:
            for rule in ("APIG4", "COG4"):
                allow(
                    method, rule, "The page, its sign-in settings, health and preflights hold no tenant data."
                )

    def _reply_with_problem(self, kind: str, status: int, code: str, detail: str) -> None:
        """The gateway's own refusals, in the app's shape, and readable by a widget on another site."""
        body = json.dumps(
            {"title": HTTPStatus(status).phrase, "status": status, "code": code, "detail": detail}
        )
        self.api.add_gateway_response(
            kind.title().replace("_", ""),
            type=apigateway.ResponseType.of(kind),
            status_code=str(status),
            response_headers={
                "Access-Control-Allow-Origin": "'*'",
                "Content-Type": "'application/problem+json'",
            },
            templates={"application/json": body},
        )
