"""Bedrock and Textract in their wire formats, refusing what they are documented to refuse.

Embeddings and rerank scores come from shared words; replies and recognised lines from the test.
"""

import math
import re
import time
import zlib
from threading import Event

from tests.services import converse_rules, event_stream, textract
from tests.services.converse_rules import PROFILE, require
from tests.services.stand_in import AwsError, Reply, StandIn, json_reply

_PROFILE_REGIONS = {"us": "us-", "eu": "eu-", "au": "ap-southeast-", "apac": "ap-", "global": ""}
_MAKERS = ("amazon.", "anthropic.", "cohere.")
_WORDS = re.compile(r"[\u3040-\u9fff]|[^\W\u3040-\u9fff]+")


class Bedrock(StandIn):
    def reset(self):
        super().reset()
        self.lines, self.regions = [], []
        """What Textract sees: (text, four corners), and (block type, left, top, right, bottom)."""
        self.hung_up = Event()
        """Set when a client leaves before a reply's end."""
        self.unsubscribed = set()
        """Third-party models without a Marketplace subscription. Their first calls work, as on AWS."""
        self.has_tools = self.has_sight = True
        self.textract_calls_a_second = math.inf
        self.pages_billed = 0
        self._script, self._called, self._textract_free_at = [], set(), 0

    @property
    def environment(self):
        """Points boto3 here."""
        return {
            f"AWS_ENDPOINT_URL_{name}": self.url
            for name in ("BEDROCK", "BEDROCK_RUNTIME", "BEDROCK_AGENT_RUNTIME", "TEXTRACT")
        }

    @property
    def embedded(self):
        """Every text that an embedding model was sent."""
        bodies = [request.json for request in self.requests if request.path.endswith("/invoke")]
        return [text for body in bodies for text in body.get("texts") or [body["inputText"]]]

    def say(self, *replies):
        """The model's next replies, of which the last repeats.

        Each is text, a list of `event_stream` frames and seconds to pause, or a function from the
        request's JSON to either.
        """
        self._script = list(replies)

    def answer(self, request):
        if request.signed.get("service") != ("textract" if request.operation else "bedrock"):
            raise AwsError("UnrecognizedClientException", 403)
        if request.operation:
            return self._textract(request)
        if request.path.startswith("/foundation-model-availability/"):
            return json_reply(self._availability(request.path.rpartition("/")[2], request.signed["region"]))
        if request.path == "/rerank":
            return json_reply(_rerank(request.json, request.signed["region"]))
        model, action = request.path.removeprefix("/model/").rsplit("/", 1)
        self._require_subscription(PROFILE.sub("", model, count=1))
        if geography := PROFILE.match(model):
            starts = _PROFILE_REGIONS[geography[1]]
            require(request.signed["region"].startswith(starts), "The provided model identifier is invalid.")
        if action == "converse-stream":
            return self._converse(model, request.json)
        require(action == "invoke" and request.headers["Content-Type"] == "application/json", "bad request")
        return json_reply(_embed(PROFILE.sub("", model, count=1), request.json))

    def _textract(self, request):
        with self.lock:
            if time.monotonic() < self._textract_free_at:
                raise AwsError("ProvisionedThroughputExceededException")
            self._textract_free_at = time.monotonic() + 1 / self.textract_calls_a_second
            blocks = textract.answer(request, self.lines, self.regions)
            self.pages_billed += 1
        return json_reply(blocks)

    def _availability(self, model, region):
        require(model.startswith(_MAKERS), "The provided model identifier is invalid.")
        is_here = (model, region) != ("amazon.rerank-v1:0", "us-east-1")
        return {
            "modelId": model,
            "agreementAvailability": {
                "status": "NOT_AVAILABLE" if model in self.unsubscribed else "AVAILABLE"
            },
            "authorizationStatus": "AUTHORIZED",
            "entitlementAvailability": "AVAILABLE",
            "regionAvailability": "AVAILABLE" if is_here else "NOT_AVAILABLE",
        }

    def _require_subscription(self, model):
        if model in self.unsubscribed and model in self._called:
            raise AwsError("AccessDeniedException", 403, "Model access is denied: aws-marketplace:Subscribe.")
        self._called.add(model)

    def _converse(self, model, body):
        converse_rules.check(model, body, has_tools=self.has_tools, has_sight=self.has_sight)
        with self.lock:
            require(self._script, "The test has not said what the model replies.")
            reply = self._script.pop(0) if len(self._script) > 1 else self._script[0]
        reply = reply(body) if callable(reply) else reply
        steps = event_stream.whole_reply(reply) if isinstance(reply, str) else reply
        return Reply(200, _play(steps, self.hung_up), {"Content-Type": "application/vnd.amazon.eventstream"})


def _play(steps, hung_up):
    try:
        for step in steps:
            if isinstance(step, bytes):
                yield step
            else:
                time.sleep(step)
    except GeneratorExit:
        hung_up.set()
        raise


def _embed(model, body):
    if model == "amazon.titan-embed-text-v2:0":
        require(set(body) <= {"inputText", "dimensions", "normalize", "embeddingTypes"}, "Extraneous key.")
        text, size = body.get("inputText"), body.get("dimensions", 1024)
        require(isinstance(text, str) and 0 < len(text) <= 50_000, "expected 1 to 50000 characters")
        require(size in (256, 512, 1024), "only 256, 512 or 1024 dimensions")
        tokens = math.ceil(sum(0.25 if character.isascii() else 1.5 for character in text))
        require(
            tokens <= 8192,
            f"Too many input tokens. Max input tokens: 8192, request input token count: {tokens}",
        )
        vector = _vector(text, size)
        if body.get("normalize", True):
            length = math.hypot(*vector)
            vector = [value / length for value in vector]
        return {"embedding": vector, "inputTextTokenCount": tokens, "embeddingsByType": {"float": vector}}
    is_v4 = model == "cohere.embed-v4:0"
    require(
        is_v4 or re.fullmatch(r"cohere\.embed-(english|multilingual)-v3", model),
        "The model identifier is invalid.",
    )
    allowed = {"texts", "input_type", "truncate", "embedding_types"} | (
        {"output_dimension"} if is_v4 else set()
    )
    texts, size = body.get("texts", []), body.get("output_dimension", 1536 if is_v4 else 1024)
    require(set(body) <= allowed, "Extraneous key.")
    require(body.get("input_type") in ("search_document", "search_query"), "input_type is required")
    require(
        body.get("truncate", "NONE") in ("NONE", *(("LEFT", "RIGHT") if is_v4 else ("START", "END"))),
        "truncate",
    )
    require(0 < len(texts) <= 96 and all(texts), "expected 1 to 96 texts")
    require(is_v4 or max(map(len, texts)) <= 2048, "expected maxLength: 2048")
    require(size in (256, 512, 1024, 1536), "output_dimension")
    rows = [_vector(text, size) for text in texts]
    return {"id": "1", "texts": texts, "embeddings": {"float": rows} if "embedding_types" in body else rows}


def _words(text):
    return set(_WORDS.findall(text.lower()))


def _vector(text, size):
    vector = [0.1] + [0] * (size - 1)
    for word in _words(text):
        vector[zlib.crc32(word.encode()) % size] += 1
    return vector


def _rerank(body, region):
    configuration = body["rerankingConfiguration"]["bedrockRerankingConfiguration"]
    models = ["cohere.rerank-v3-5:0"] + ([] if region == "us-east-1" else ["amazon.rerank-v1:0"])
    arns = [f"arn:aws:bedrock:{region}::foundation-model/{model}" for model in models]
    texts = [source["inlineDocumentSource"]["textDocument"]["text"] for source in body["sources"]]
    wanted = configuration.get("numberOfResults", len(texts))
    require(configuration["modelConfiguration"]["modelArn"] in arns, "The model ARN is invalid.")
    require(len(body["queries"]) == 1 and wanted <= len(texts) <= 1000, "One query and at most 1000 sources.")
    require(all(0 < len(text) <= 32_000 for text in texts), "A source holds 1 to 32000 characters.")
    query = _words(body["queries"][0]["textQuery"]["text"])
    scores = [len(query & _words(text)) / (len(query) + 1) for text in texts]
    best = sorted(range(len(texts)), key=lambda index: -scores[index])[:wanted]
    first = int(body.get("nextToken", 0))
    more = {"nextToken": str(first + 400)} if first + 400 < len(best) else {}
    return {
        "results": [{"index": index, "relevanceScore": scores[index]} for index in best[first:][:400]],
        **more,
    }
