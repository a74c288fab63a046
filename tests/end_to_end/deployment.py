"""A tenant deployed on MiniStack from its synthesized template and built bundles, with IAM enforced."""

import base64
import hashlib
import json
import re
import secrets
import shutil
import tempfile
import time
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit
from uuid import uuid4

import httpx

from infra.bundles import build_bundles
from infra.tenants import Tenant
from pincite.answering.planning import prompt as planning
from pincite.citations.judging.instruction import INSTRUCTION as JUDGE_INSTRUCTION
from pincite.models.documents import document_id
from tests.end_to_end.calls import CallMonitor
from tests.end_to_end.emulation import adapter_zip, emulated
from tests.infra.synthesis import THIS_MACHINE, Template, synthesize
from tests.services.bedrock import Bedrock
from tests.services.ministack import MiniStack, ministack_server
from tests.services.processes import free_port
from tests.services.serverless import Serverless

ACCOUNT = "000000000000"


@dataclass
class Deployment:
    template: Template
    outputs: dict
    aws: MiniStack
    bedrock: Bedrock
    serverless: Serverless
    monitor: CallMonitor
    server_url: str
    """The api function's own server, behind the adapter."""

    @property
    def url(self):
        page = urlsplit(self.outputs["Url"])
        return f"{self.aws.url}/_aws/execute-api/{page.hostname.partition('.')[0]}{page.path}"

    def credentials(self, machine):
        client_id = self.outputs[f"{machine.title()}ClientId"]
        return client_id, self._app_client(client_id)["ClientSecret"]

    def client(self, token=None):
        headers = {"Authorization": f"Bearer {token}"} if token else {}
        return httpx.Client(base_url=self.url, headers=headers, timeout=200, trust_env=False)

    def machine(self, name="cli"):
        grant = {"grant_type": "client_credentials"}
        reply = httpx.post(
            f"{self.aws.url}/oauth2/token", data=grant, auth=self.credentials(name), trust_env=False
        )
        return self.client(reply.raise_for_status().json()["access_token"])

    def sign_in(self, email, *groups):
        """Makes a user as the manual says, and signs in as the page does: by code, with PKCE."""
        cognito, password = self.aws.client("cognito-idp"), "A-long-password-1"
        user = {"UserPoolId": self.outputs["UserPoolId"], "Username": email}
        cognito.admin_create_user(**user, MessageAction="SUPPRESS")
        cognito.admin_set_user_password(**user, Password=password, Permanent=True)
        for group in groups:
            cognito.admin_add_user_to_group(**user, GroupName=group)
        verifier = secrets.token_urlsafe(48)
        challenge = base64.urlsafe_b64encode(hashlib.sha256(verifier.encode()).digest()).decode().rstrip("=")
        with self.client() as browser:
            found = browser.get("v1/sign-in").json()["cognito"]
            page = {"client_id": found["client_id"], "redirect_uri": self.outputs["Url"]}
            request = page | {
                "response_type": "code",
                "code_challenge": challenge,
                "code_challenge_method": "S256",
            }
            browser.get(f"{found['domain']}/oauth2/authorize", params=request).raise_for_status()
            # Cognito gives all of a client's scopes when none is asked for. MiniStack has to be told.
            form = {
                "username": email,
                "password": password,
                "scope": " ".join(self._app_client(page["client_id"])["AllowedOAuthScopes"]),
            }
            back = httpx.URL(
                browser.post(f"{found['domain']}/login", data=request | form).headers["Location"]
            )
            grant = {
                "grant_type": "authorization_code",
                "code": back.params["code"],
                "code_verifier": verifier,
            }
            return (
                browser.post(f"{found['domain']}/oauth2/token", data=page | grant).raise_for_status().json()
            )

    def put(self, name, content):
        self.aws.client("s3").put_object(**self._upload(name), Body=content)

    def delete(self, name):
        self.aws.client("s3").delete_object(**self._upload(name))

    def invoke(self, function):
        reply = self.aws.client("lambda").invoke(
            FunctionName=f"{self.template.name}_{function}", Payload="{}"
        )
        assert "FunctionError" not in reply, self.logs(function)

    @contextmanager
    def reconfigured(self, function, timeout, **variables):
        client, name = self.aws.client("lambda"), {"FunctionName": f"{self.template.name}_{function}"}

        def configure(seconds, environment):
            client.update_function_configuration(
                **name, Timeout=seconds, Environment={"Variables": environment}
            )
            client.get_waiter("function_updated").wait(**name, WaiterConfig={"Delay": 1})

        before = client.get_function_configuration(**name)
        configure(timeout, before["Environment"]["Variables"] | variables)
        try:
            yield
        finally:
            configure(before["Timeout"], before["Environment"]["Variables"])

    def logs(self, function):
        pages = self.aws.client("logs").get_paginator("filter_log_events")
        group = f"/pincite/{self.template.name.removeprefix('pincite-')}/{function}"
        return "\n".join(
            event["message"] for page in pages.paginate(logGroupName=group) for event in page["events"]
        )

    def jobs_waiting(self):
        sqs, names = (
            self.aws.client("sqs"),
            ["ApproximateNumberOfMessages", "ApproximateNumberOfMessagesNotVisible"],
        )
        replies = (
            sqs.get_queue_attributes(QueueUrl=url, AttributeNames=names)
            for url in sqs.list_queues()["QueueUrls"]
        )
        return sum(int(count) for reply in replies for count in reply["Attributes"].values())

    def denied_calls(self):
        return [
            call for call in self.monitor.calls if call.status == 403 or "AccessDenied" in str(call.error)
        ]

    def settle(self, seconds=300):
        """Waits until no queue holds a job. A job may slip past one look, on its way to another queue."""
        deadline, quiet_looks = time.monotonic() + seconds, 0
        while quiet_looks < 2:
            assert time.monotonic() < deadline, self.aws.log.read_text()[-6000:]
            assert self.denied_calls() == []
            time.sleep(0.5)
            quiet_looks = 0 if self.jobs_waiting() else quiet_looks + 1

    def document(self, name):
        with self.machine() as api:
            reply = api.get(f"v1/documents/{document_id(name)}")
        return None if reply.status_code == 404 else reply.raise_for_status().json()

    def _app_client(self, id):
        cognito = self.aws.client("cognito-idp")
        return cognito.describe_user_pool_client(UserPoolId=self.outputs["UserPoolId"], ClientId=id)[
            "UserPoolClient"
        ]

    def _upload(self, name):
        uploads = urlsplit(self.outputs["Uploads"])
        return {"Bucket": uploads.netloc, "Key": uploads.path[1:] + name}


@contextmanager
def deployed(opensearch, **config):
    """`config` is the tenant's table in the tenants file."""
    tenant = Tenant(id=f"t{uuid4().hex[:8]}", region="us-east-1", account=ACCOUNT, **config)
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        bundles = build_bundles(THIS_MACHINE)
        template = synthesize([tenant], bundles, folder)[tenant.id]
        shutil.unpack_archive(bundles.dependencies, folder / "opt")
        stack.callback(opensearch.drop_indexes, f"pincite_{tenant.id}_")
        bedrock, serverless, monitor, aws = map(
            stack.enter_context,
            (Bedrock(), Serverless(opensearch.url), CallMonitor(), ministack_server(AUTH="true")),
        )
        port = free_port()
        adapter = aws.client("lambda").publish_layer_version(
            LayerName="web-adapter", Content={"ZipFile": adapter_zip(folder)}
        )
        stand_ins = bedrock.environment | {
            "PINCITE_OPENSEARCH_ENDPOINT": serverless.url,
            "PINCITE_COGNITO_DOMAIN": aws.url,
            "PYTHONPATH": str(folder / "opt" / "python"),
            "AWS_LWA_PORT": str(port),
        }
        body = emulated(
            template,
            variables=lambda function: stand_ins | monitor.environment(function),
            adapter_layer=adapter["LayerVersionArn"],
        )
        created = create_stack(aws, template, body)
        assert created["StackStatus"] == "CREATE_COMPLETE", aws.log.read_text()[-6000:]
        outputs = {output["OutputKey"]: output["OutputValue"] for output in created["Outputs"]}
        yield Deployment(template, outputs, aws, bedrock, serverless, monitor, f"http://127.0.0.1:{port}")


def quoting(pattern):
    """A model that repeats the sentence matching `pattern`, and cites the passage that it was shown in.

    It plans one search, and judges that sentence supported.
    """

    def reply(request):
        prompt = request["messages"][-1]["content"][0]["text"]
        instruction = request["system"][0]["text"] if request.get("system") else ""
        if instruction == planning.INSTRUCTION:
            return json.dumps({"searches": [json.loads(prompt.splitlines()[-1])["question"].rstrip("?")]})
        if instruction.startswith(JUDGE_INSTRUCTION):
            return json.dumps({"claim": 1, "verdict": "supported"})
        found = re.search(pattern, prompt)
        if not found:
            return "NO_ANSWER"
        number = re.findall(r"\[(\d+)\]", prompt[: found.start()])[-1]
        return f"{found[0]} [{number}]."

    return reply


def create_stack(aws, template, body):
    """What `cdk bootstrap` and `cdk deploy` do. Returns the stack once it is at rest."""
    s3, cloudformation = aws.client("s3"), aws.client("cloudformation")
    bucket = f"cdk-hnb659fds-assets-{ACCOUNT}-us-east-1"
    s3.create_bucket(Bucket=bucket)
    aws.client("ssm").put_parameter(
        Name="/cdk-bootstrap/hnb659fds/version", Value="30", Type="String", Overwrite=True
    )
    assets = json.loads(template.path.with_name(f"{template.name}.assets.json").read_text())
    for asset in assets["files"].values():
        content = (template.path.parent / asset["source"]["path"]).read_bytes()
        for destination in asset["destinations"].values():
            s3.put_object(Bucket=bucket, Key=destination["objectKey"], Body=content)
    s3.put_object(Bucket=bucket, Key="template.json", Body=body.encode())
    cloudformation.create_stack(
        StackName=template.name,
        TemplateURL=f"{aws.url}/{bucket}/template.json",
        Capabilities=["CAPABILITY_IAM"],
    )
    while True:
        (stack,) = cloudformation.describe_stacks(StackName=template.name)["Stacks"]
        if not stack["StackStatus"].endswith("IN_PROGRESS"):
            return stack
        time.sleep(0.3)
