"""Twilio's webhooks: their signature, their fields and the TwiML that answers them. No I/O."""

import re
from collections.abc import Mapping

from twilio.request_validator import RequestValidator
from twilio.twiml.voice_response import VoiceResponse

from ringback.transport.line import CallInfo

SIGNATURE_HEADER = "x-twilio-signature"
SHARED_KEY_HEADER = "x-twilio-webhooks-signature-settings"

APOLOGY = "Sorry, something went wrong on our side. Please call again."
NOT_READY = "Sorry, we can't take your call just now. Please call again in a minute."

_CALL_SID = re.compile(r"[\w.-]{1,64}", re.ASCII)  # wider than Twilio's own, so that a simulator can name its calls
# Words for a withheld number, which also arrive spelled out on a keypad: ANONYMOUS is +266696687.
_WITHHELD = ("anonymous", "unknown", "restricted", "blocked", "unavailable", "private")
_KEYPAD = str.maketrans("abcdefghijklmnopqrstuvwxyz", "22233344455566677778889999")


def is_signed(auth_token: str, signature: str, url: str, form: Mapping[str, str]) -> bool:
    """`url` is the public one, with its query. A `form` that has `getlist` may repeat a field."""
    try:
        return bool(RequestValidator(auth_token).validate(url, form, signature))
    except ValueError:  # not a URL: it may have come from a Host header
        return False


def is_signed_upgrade(auth_token: str, signature: str, url: str) -> bool:
    return any(is_signed(auth_token, signature, url + slash, {}) for slash in ("", "/"))


def is_withheld(caller: str) -> bool:
    name = caller.casefold().removeprefix("sip:").removeprefix("client:").removeprefix("+").partition("@")[0]
    return not name.strip("0") or any(name in (word, word.translate(_KEYPAD)) for word in _WITHHELD)


def call_info(fields: Mapping[str, str]) -> CallInfo | None:
    call_sid = fields.get("CallSid", "")
    if not _CALL_SID.fullmatch(call_sid):
        return None
    attested = fields.get("StirVerstat") == "TN-Validation-Passed-A"
    return CallInfo(call_sid, fields.get("From") or "anonymous", fields.get("To", ""), attested)


def connect_twiml(stream_url: str, action_url: str, token: str) -> str:
    response = VoiceResponse()
    response.connect(action=action_url).stream(url=stream_url).parameter(name="token", value=token)
    response.say(APOLOGY)  # reached only if Twilio goes on without the action's answer
    response.hangup()
    return str(response)


def hang_up_twiml(last_words: str = "") -> str:
    response = VoiceResponse()
    if last_words:
        response.say(last_words)
    response.hangup()
    return str(response)
