"""ConverseStream's events, in AWS's binary framing."""

import itertools
import json
import re
import struct
import zlib

AFTER_REASONING = "_reasoned"
"""Ends the id of a call whose reasoning must come back with it."""
_CALL_NUMBERS = itertools.count(1)


def event(kind, payload):
    return _frame({":message-type": "event", ":event-type": kind}, payload)


def error_event(code):
    """`code` is in lower camel case: `throttlingException`."""
    return _frame({":message-type": "exception", ":exception-type": code}, {"message": "Failed mid-stream."})


def start():
    return event("messageStart", {"role": "assistant"})


def delta(content, block=0):
    return event("contentBlockDelta", {"contentBlockIndex": block, "delta": content})


def signature(reasoning):
    """It follows from the text, so that the stand-in can tell if either was changed."""
    return f"signed-{zlib.crc32(reasoning.encode())}"


def whole_reply(text, *, reasoning=None, stop_reason="end_turn", cached=0, written=0):
    """`cached` and `written` are the tokens that were read from the cache and written to it."""
    return _reply(text, reasoning, (), stop_reason, cached, written)


def tool_calls(*calls, text="", reasoning="", stop_reason="tool_use", cached=0, written=0):
    """`tool_calls(("look", {"page": 3}), ("find", {}))`. Arguments are a dict, or as written."""
    return _reply(text, reasoning, calls, stop_reason, cached, written)


def block(number, deltas, tool=None):
    """`tool` is a call's id and name."""
    opening = {"contentBlockIndex": number, "start": {"toolUse": tool}}
    frames = [event("contentBlockStart", opening)] if tool else []
    frames += [delta(each, number) for each in deltas]
    return [*frames, event("contentBlockStop", {"contentBlockIndex": number})]


def _reply(text, reasoning, calls, stop_reason, cached, written):
    frames, numbers = [start()], itertools.count()
    if reasoning:
        parts = {"text": reasoning}, {"signature": signature(reasoning)}
        frames += block(next(numbers), [{"reasoningContent": part} for part in parts])
    if words := re.findall(r"\s+|\S+\s*", text):
        frames += block(next(numbers), [{"text": word} for word in words])
    for name, arguments in calls:
        whole = arguments if isinstance(arguments, str) else json.dumps(arguments)
        pieces = [{"toolUse": {"input": whole[at : at + 5]}} for at in range(0, len(whole), 5)]
        call_id = f"tooluse_{next(_CALL_NUMBERS)}{AFTER_REASONING if reasoning else ''}"
        frames += block(next(numbers), pieces, {"toolUseId": call_id, "name": name})
    output = len(words) + len(calls)
    usage = {"inputTokens": 100, "outputTokens": output, "totalTokens": 100 + cached + written + output}
    usage |= {"cacheReadInputTokens": cached, "cacheWriteInputTokens": written} if cached or written else {}
    frames.append(event("messageStop", {"stopReason": stop_reason}))
    return [*frames, event("metadata", {"usage": usage, "metrics": {"latencyMs": 1}})]


def _frame(headers, payload):
    encoded = b"".join(
        struct.pack("!B", len(name)) + name.encode() + struct.pack("!BH", 7, len(value)) + value.encode()
        for name, value in (headers | {":content-type": "application/json"}).items()
    )
    body = json.dumps(payload).encode()
    prelude = struct.pack("!II", 16 + len(encoded) + len(body), len(encoded))
    message = prelude + struct.pack("!I", zlib.crc32(prelude)) + encoded + body
    return message + struct.pack("!I", zlib.crc32(message))
