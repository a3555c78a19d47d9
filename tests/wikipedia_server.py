"""A local stand-in for Wikipedia's Action API, after MediaWiki's documentation of it."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit

_LINKS_A_REPLY = 2  # so that a client has to continue


class Page(NamedTuple):
    description: str | None = None
    text: str = ""
    links: tuple = ()  # it is a disambiguation page
    redirect: str | None = None


class WikipediaServer:
    """`troubles` are met first, one a request: None, or a status, the headers and a body."""

    def __init__(self, pages):
        self.pages, self.requests, self.troubles = pages, [], []
        wiki = self

        class Handler(BaseHTTPRequestHandler):
            def do_GET(self):
                asked = dict(parse_qsl(urlsplit(self.path).query))
                wiki.requests.append(asked | {"agent": self.headers["User-Agent"]})
                trouble = wiki.troubles.pop(0) if wiki.troubles else None
                status, headers, body = trouble or (200, {}, wiki.answer(asked))
                self.send_response(status)
                for header in headers.items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body.encode() if isinstance(body, str) else json.dumps(body).encode())

            def log_message(self, *_):
                pass

        self._server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.api = f"http://127.0.0.1:{self._server.server_port}/w/api.php"
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def close(self):
        self._server.shutdown()
        self._server.server_close()

    def answer(self, asked):
        titles = [title[:1].upper() + title[1:] for title in asked["titles"].split("|")]
        if len(titles) > 50:
            return {"error": {"code": "toomanyvalues", "info": 'Too many values supplied for parameter "titles".'}}
        reply, redirects, pages = {"batchcomplete": True}, [], {}
        if asked.get("generator") == "links":
            links, first = self.pages[titles[0]].links, int(asked.get("gplcontinue", 0))
            titles = links[first : first + _LINKS_A_REPLY]
            if first + _LINKS_A_REPLY < len(links):
                reply["continue"] = {"gplcontinue": str(first + _LINKS_A_REPLY), "continue": "gplcontinue||"}
        for title in titles:
            if "redirects" in asked and (target := self.pages.get(title, Page()).redirect):
                to, _, section = target.partition("#")
                redirects.append({"from": title, "to": to} | ({"tofragment": section} if section else {}))
                title = to
            pages[title] = {"ns": 0, "title": title} | self._about(title, asked, is_first=not pages)
        return reply | {"query": {"pages": list(pages.values())} | ({"redirects": redirects} if redirects else {})}

    def _about(self, title, asked, is_first):
        if (page := self.pages.get(title)) is None:
            return {"missing": True}
        if asked["prop"] == "extracts":
            return {"extract": page.text} if is_first else {}
        known = {"disambiguation": "" if page.links else None, "wikibase-shortdesc": page.description}
        known = {name: value for name, value in known.items() if value is not None and name in asked["ppprop"]}
        return {"pageprops": known} if known else {}
