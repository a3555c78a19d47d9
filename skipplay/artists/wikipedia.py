"""A client of MediaWiki's Action API that keeps to Wikimedia's rules: named, serial, paced, and patient."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from importlib.metadata import version
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import requests

from skipplay.errors import SkipplayError

ENGLISH = "https://en.wikipedia.org/w/api.php"
# Wikimedia allows 200 requests a minute if the User-Agent says how to reach whoever runs the client, and else 10.
_PACE_S, _ANONYMOUS_PACE_S = 0.31, 6.1
_TRIES = 5
_LEAST_WAIT_S, _LONGEST_WAIT_S = 5, 900
_TIMEOUT_S = 30
_BUSY_STATUSES, _BUSY_ERRORS = (429, 500, 502, 503, 504), ("maxlag", "ratelimited")
_DESCRIBED = {"prop": "pageprops", "ppprop": "disambiguation|wikibase-shortdesc", "redirects": "1"}
_MOST_REPLIES = 10  # to one query


class Page(NamedTuple):
    title: str
    description: str
    is_disambiguation: bool


class Wikipedia:
    def __init__(self, api: str, contact: str | None, wait: Callable[[float], None] = time.sleep) -> None:
        self._api, self._wait = api, wait
        is_limited = not contact and (urlsplit(api).hostname or "").endswith(".wikipedia.org")
        self.pace_s = _ANONYMOUS_PACE_S if is_limited else _PACE_S
        self._asked_at = -self.pace_s
        self._session = requests.Session()
        self._session.headers["User-Agent"] = (
            f"skipplay/{version('skipplay')} ({contact or 'a music player, run by its listener'}) "
            f"requests/{requests.__version__}"
        )

    def close(self) -> None:
        self._session.close()

    def pages(self, titles: Iterable[str]) -> list[Page]:
        """The articles that up to 50 titles lead to."""
        return self._described({"titles": "|".join(titles)})

    def linked_from(self, title: str) -> list[Page]:
        return self._described({"titles": title, "generator": "links", "gplnamespace": "0", "gpllimit": "max"})

    def text(self, title: str) -> str:
        """A whole article comes only one to a request."""
        asked = {"titles": title, "prop": "extracts", "explaintext": "1", "exsectionformat": "plain"}
        return "".join(page.get("extract", "") for reply in self._query(asked) for page in reply.get("pages", []))

    def _described(self, asked: Mapping[str, str]) -> list[Page]:
        """A redirect to a section leads to an article about something else."""
        properties: dict[str, dict[str, str]] = {}
        for reply in self._query({**asked, **_DESCRIBED}):
            redirects = reply.get("redirects", [])
            in_part = {each["to"] for each in redirects if each.get("tofragment")}
            in_part -= {each["to"] for each in redirects if not each.get("tofragment")} | {*asked["titles"].split("|")}
            for page in reply.get("pages", []):
                if page.get("ns") == 0 and not page.get("missing") and page["title"] not in in_part:
                    properties.setdefault(page["title"], {}).update(page.get("pageprops", {}))
        return [
            Page(title, known.get("wikibase-shortdesc", ""), "disambiguation" in known)
            for title, known in properties.items()
        ]

    def _query(self, asked: Mapping[str, str]) -> Iterator[dict[str, Any]]:
        going_on: Mapping[str, str] = {}
        for _ in range(_MOST_REPLIES):
            reply = self._get(
                {"action": "query", "format": "json", "formatversion": "2", "maxlag": "5", **asked, **going_on}
            )
            yield reply.get("query", {})
            if not (going_on := reply.get("continue", {})):
                return

    def _get(self, parameters: Mapping[str, str]) -> dict[str, Any]:
        """A lagging server says so with status 200, so the HTTP library cannot do the retrying."""
        wait_s = self._asked_at + self.pace_s - time.monotonic()
        for tried in range(_TRIES):
            self._wait(max(0, wait_s))
            self._asked_at = time.monotonic()
            response = self._send(parameters)
            match None if response.status_code in _BUSY_STATUSES else _json_in(response):
                case {"error": {"code": code, **more}} if code not in _BUSY_ERRORS:
                    raise SkipplayError(f"Wikipedia refused: {more.get('info', code)}; try again later")
                case None | {"error": {"code": _}}:
                    pass
                case {"query": dict()} | {"batchcomplete": _} as reply:
                    return dict(reply)
                case _:
                    raise SkipplayError(f"{self._api} does not answer as MediaWiki does; check the network")
            asked_for = response.headers.get("Retry-After", "")
            wait_s = max(_LEAST_WAIT_S * 2**tried, int(asked_for) if asked_for.isdecimal() else 0)
            if wait_s > _LONGEST_WAIT_S:
                break
        raise SkipplayError("Wikipedia is too busy; run this again later, and it goes on where it stopped")

    def _send(self, parameters: Mapping[str, str]) -> requests.Response:
        try:
            response = self._session.get(self._api, params=parameters, timeout=_TIMEOUT_S)
        except requests.RequestException:
            raise SkipplayError(f"cannot reach {self._api}; check the network, and run this again to go on") from None
        if not response.ok and response.status_code not in _BUSY_STATUSES:
            why = f"{response.status_code} {response.reason}"
            raise SkipplayError(f"Wikipedia refused with {why}; check --api, or give --contact")
        return response


def _json_in(response: requests.Response) -> Any:
    try:
        return response.json() or {}
    except requests.JSONDecodeError:
        return {}
