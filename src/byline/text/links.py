"""The addresses in a text, each in one spelling."""

import re
from functools import lru_cache
from itertools import starmap

# It opens with a literal, which is several times quicker to seek. The last group is the sign of a cut.
_LINK = re.compile(
    r"://(?<=[pPsS]://)([\w.-]+)((?:[\w!#-&(-+\--:=?@~]++|'(?=\w)|\[\w*\]|[,;](?!https?://))*+)(\s?…)?"
)
_NO_SCHEME = re.compile(r"(?<![\w/=.@-])(?=(?i:www)\.|(?:[\w-]{1,63}\.){1,4}[a-z]{2,6}/)")
_TRACKING = re.compile(r"(?<=[?&])(?:utm_\w+|fbclid|gclid|igshid|igsh|mc_[ce]id|ref_src|si)=[^&#]*&?")
_BEFORE_QUERY = re.compile(r"(?<!/)/++\?")
_EDITION = re.compile(r"^(?:(?:www|m|mobile|old)\.(?=.+\.))+")
_MASK = re.compile(r"[^.]*|t\.co(?:/x*|/.*_.*)?")
# X gives each account its own short link, wherever that leads, and each upload has its own address.
_PERSONAL = re.compile(
    r"t\.co/|pic\.(?:twitter|x)\.com/|x\.com/\w+/status/\d+/(?:photo|video)/|[iv]\.redd\.it/|reddit\.com/gallery/"
)
_CLOSING = ".,;:!?&/)*"


def addresses(text: str) -> list[str]:
    """Without the scheme, `www.` and what tracks the sharer. A link that was cut short or masked is none."""
    if "://" not in text or text.count("www.") > text.count("/www."):
        text = _NO_SCHEME.sub("https://", text)
    return [*filter(None, starmap(_spelled, _LINK.findall(text)))]


def is_personal(address: str) -> bool:
    """Whether two accounts that post the very same thing would still each have their own such address."""
    return _PERSONAL.match(address) is not None


@lru_cache(1 << 16)
def _spelled(host: str, rest: str, cut: str) -> str:
    if cut or rest.endswith("..."):
        return ""
    host = _EDITION.sub("", host.lower())
    if host in ("twitter.com", "x.com") and "/status/" in rest:
        host, rest = "x.com", rest.partition("?")[0].lower()
    elif host == "youtu.be":
        host, rest = "youtube.com", f"/watch?v={rest[1:].replace('?', '&')}"
    if "?" in rest:
        rest = _BEFORE_QUERY.sub("?", _TRACKING.sub("", rest.replace("&amp;", "&")))
    address = (host + rest).rstrip(_CLOSING)
    return "" if _MASK.fullmatch(address) else address
