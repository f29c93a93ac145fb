"""The addresses in a text, each in one spelling."""

import re
from functools import lru_cache
from itertools import starmap

# It opens with a literal, which is several times quicker to seek.
_LINK = re.compile(r"://(?<=[pPsS]://)(?:www\.)?([\w.-]+)((?:[^\s\"<>|\],]++|,(?!https?://))*+)")
_NO_SCHEME = re.compile(r"(?<![\w/=.])www\.")
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid|igshid|igsh|mc_[ce]id|ref_src|si)=[^&#]*&?")
_BEFORE_QUERY = re.compile(r"(?<!/)/++\?")
_CLOSING = ".,;:!?&/)}'’”»"
WRAPPER = "t.co/"  # X gives each account its own such link, wherever that leads


def addresses(text: str) -> list[str]:
    """Without the scheme, `www.` and what tracks the sharer. A link that was cut short or masked is none."""
    if "www." in text:
        text = _NO_SCHEME.sub("https://", text)
    return [*filter(None, starmap(_spelled, _LINK.findall(text)))]


@lru_cache(1 << 16)
def _spelled(host: str, rest: str) -> str:
    if "…" in rest or rest.endswith("..."):
        return ""
    if "?" in rest:
        rest = _BEFORE_QUERY.sub("?", _TRACKING.sub("", rest.replace("&amp;", "&")))
    address = (host.lower() + rest).rstrip(_CLOSING)
    is_mask = "." not in address or (address.startswith(WRAPPER) and "_" in address)
    return "" if is_mask else address
