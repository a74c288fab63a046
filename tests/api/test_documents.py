import errno
import io
import time
from urllib.parse import parse_qs, unquote, urlsplit

import pytest
from PIL import Image

from pincite.adapters.aws.s3_presigner import S3Presigner
from tests.api.serving import FERRY, FERRY_PDF, NOTES, NOTES_TEXT, protected, variant
from tests.support.pdfs import text_pdf


def send(client, name, content):
    target = client.post("/v1/documents", json={"name": name}).json()
    return client.post(target["url"], data=target["fields"], files={"file": ("ignored", content)})


def ingest(client, library, name, content):
    id = send(client, name, content).json()["document_id"]
    library.workers.drain()
    return f"/v1/documents/{id}"


@pytest.mark.parametrize(
    "name", ["Menü + Preise 100% – 東京.pdf", "a%20b.pdf", 'suppliers/say "hi"; x=1.PDF']
)
def test_an_upload_keeps_its_name_and_comes_back_whole(library, connect, name):
    client = connect(library)
    path = ingest(client, library, name, FERRY_PDF)
    document, original = client.get(path).json(), client.get(f"{path}/file")

    assert (document["name"], document["status"], document["total_pages"]) == (name, "ready", 3)
    assert (original.content, original.headers["content-type"]) == (FERRY_PDF, "application/pdf")
    disposition, filename = original.headers["content-disposition"].split("; filename*=UTF-8''")
    assert (disposition, unquote(filename)) == ("inline", name.rpartition("/")[2])


@pytest.mark.parametrize(
    ("request_", "code"),
    [
        ({"name": "../escape.pdf"}, "invalid_request"),
        ({"name": "/etc/a.txt"}, "invalid_request"),
        ({"name": "line\nbreak.pdf"}, "invalid_request"),
        ({"name": "film.mp4"}, "unreadable_document"),
        ({"name": "big.pdf", "size": 10**12}, "too_large"),
    ],
)
def test_an_upload_that_cannot_work_is_refused_before_it_is_sent(client, request_, code):
    assert client.post("/v1/documents", json=request_).json()["code"] == code


def test_an_upload_is_held_to_the_file_limit_and_not_the_request_limit(library, connect):
    client = connect(variant(library, max_file_bytes=50_000, max_request_bytes=1000))
    statuses = [send(client, f"{size}.txt", b"a" * size).status_code for size in (50_000, 50_001, 500_000)]
    assert statuses == [201, 413, 413]
    assert [file.key for file in library.services.uploads.list("")] == ["50000.txt"]


def test_a_full_disk_is_named(stocked, connect):
    class Full:
        def write(self, key, content):
            raise OSError(errno.ENOSPC, "No space left on device")

    reply = send(connect(variant(stocked, {"uploads": Full()})), "a.txt", b"text")
    assert (reply.status_code, "No space left" in reply.json()["detail"]) == (503, True)


def test_a_ticket_needs_no_token_but_serves_one_purpose_for_a_while(stocked, connect):
    now = [time.time()]
    client = connect(variant(stocked, {"clock": lambda: now[0]}, token="secret"))
    link = client.get(f"/v1/documents/{FERRY}/file/link", headers={"Authorization": "Bearer secret"}).json()

    assert client.get(link["url"]).content == FERRY_PDF
    assert client.get(link["url"].replace("ticket=W", "ticket=X")).status_code == 403
    assert client.post(link["url"].replace("downloads", "uploads"), files={"file": b"x"}).status_code == 403
    now[0] += link["expires_in"]
    assert client.get(link["url"]).status_code == 403


def test_with_s3_files_bypass_the_api(stocked, connect):
    library = variant(stocked, uploads_bucket="acme-uploads", files_bucket="acme-files")
    client = connect(
        variant(library, {"presigner": S3Presigner(library.services.settings)}), follow_redirects=False
    )
    target = client.post("/v1/documents", json={"name": "東京.pdf"}).json()
    redirect = client.get(f"/v1/documents/{FERRY}/file")

    assert (target["fields"]["key"], "policy" in target["fields"]) == ("uploads/東京.pdf", True)
    assert urlsplit(target["url"]).netloc in client.get("/").headers["content-security-policy"]
    assert (redirect.status_code, redirect.json()["url"]) == (307, redirect.headers["location"])
    for url in (redirect.headers["location"], client.get(f"/v1/documents/{FERRY}/file/link").json()["url"]):
        assert "acme-files" in url
        assert parse_qs(urlsplit(url).query)["response-content-type"] == ["application/pdf"]


@pytest.mark.parametrize(
    "path",
    [
        "documents",
        "products",
        f"documents/{FERRY}/pages",
        f"documents/{NOTES}/chunks",
        f"documents/{FERRY}/products",
    ],
)
def test_a_list_read_page_by_page_is_the_whole_list(client, path):
    whole, items, query = client.get(f"/v1/{path}").json()["items"], [], {"limit": 1}
    while query.get("cursor", True):
        page = client.get(f"/v1/{path}", params=query).json()
        items += page["items"]
        query["cursor"] = page["next_cursor"]
    assert len(whole) > 1
    assert items == whole
    assert client.get(f"/v1/{path}", params={"cursor": "?"}).status_code == 400


def test_a_citations_positions_give_back_its_words_and_boxes(client):
    citation = client.post("/v1/chat", json={"question": "What do bicycles cost?"}).json()["citations"][0]
    span = {
        "version": citation["version"],
        "start": citation["start_position"],
        "end": citation["end_position"],
    }
    excerpt = client.get(f"/v1/documents/{FERRY}/excerpt", params=span).json()
    assert excerpt["boxes"]
    assert excerpt.items() <= (citation | {"leading_boxes": []}).items()
    assert client.get(f"/v1/documents/{FERRY}/excerpt", params={"start": 0, "end": 9999}).status_code == 400


def test_a_page_is_drawn_at_the_width_asked_for(client):
    reply = client.get(f"/v1/documents/{FERRY}/pages/3/image", params={"width": 300})
    assert Image.open(io.BytesIO(reply.content)).width == 300
    for missing in (f"{FERRY}/pages/4/image", f"{FERRY}/pages/4", f"{NOTES}/pages/1/image"):
        assert client.get(f"/v1/documents/{missing}").status_code == 404


def test_a_text_original_is_never_served_as_a_web_page(client):
    reply = client.get(f"/v1/documents/{NOTES}/file")
    assert (reply.text, reply.headers["content-type"].split(";")[0]) == (NOTES_TEXT, "text/plain")
    assert reply.headers["x-content-type-options"] == "nosniff"


def test_an_old_version_shows_its_own_pages_until_it_is_gone(library, connect):
    client = connect(library)
    path = ingest(client, library, "fees.pdf", text_pdf("The fee is 30 euros."))
    ingest(client, library, "fees.pdf", text_pdf("The fee is 45 euros."))

    assert "45" in client.get(f"{path}/pages/1").json()["text"]
    assert "30" in client.get(f"{path}/pages/1?version=1").json()["text"]
    assert [client.get(f"{path}/outline?version={n}").json()["current"] for n in (1, 2)] == [False, True]
    assert client.delete(path).json()["name"] == "fees.pdf"
    assert client.get(path).status_code == 404
    for part in ("chunks", "pages", "pages/1/image", "file", "file/link", "outline"):
        assert client.get(f"{path}/{part}?version=1").status_code == 410


def test_a_protected_pdf_is_read_and_drawn_only_with_its_password(library, connect):
    client, password = connect(library), {"X-Pincite-Password": "gr%C3%BCn"}
    path = ingest(client, library, "locked.pdf", protected(FERRY_PDF, "grün"))
    assert client.get(path).json()["status"] == "failed"
    assert connect(variant(library)).post(f"{path}/reprocess", headers=password).status_code == 400

    client.post(f"{path}/reprocess", headers=password)
    library.workers.drain()
    assert client.get(f"{path}/pages/1/image").json()["code"] == "password_required"
    assert client.get(f"{path}/pages/1/image", headers=password).headers["content-type"] == "image/png"


def test_reprocessing_queues_the_work_and_does_not_do_it(library, connect):
    client = connect(library)
    path = ingest(client, library, "ferry.pdf", FERRY_PDF)
    ingest(client, library, "broken.pdf", b"<html>")

    assert [document["name"] for document in client.post("/v1/reprocess").json()["items"]] == ["broken.pdf"]
    assert client.post(f"{path}/reprocess").json()["pending"]["status"] == "processing"
    library.workers.drain()
    assert client.get(path).json()["version"] == 2


def test_an_unknown_embedder_is_the_callers_mistake(client):
    assert client.post("/v1/reprocess", json={"embedder": "nonsense"}).status_code == 400


def test_a_product_list_is_taken_as_json_or_as_a_spreadsheet_saves_it(library, connect):
    client = connect(library)
    path = f"{ingest(client, library, 'ferry.pdf', FERRY_PDF)}/products"

    assert client.put(path, json=[{"name": "Pets", "pages": [2]}]).json()["items"][0]["pages"] == [2]
    client.put(
        path, content="Name;Pages\r\nVélo;2–3\r\n".encode("cp1252"), headers={"Content-Type": "text/csv"}
    )
    assert client.put(path, json=[{"name": "Beyond", "pages": "9"}]).status_code == 400
    assert [(p["name"], p["pages"]) for p in client.post(f"{path}/discover").json()["items"]] == [
        ("Vélo", [2, 3])
    ]


def test_a_product_list_may_be_uploaded_beside_its_document(library, connect):
    client = connect(library)
    send(client, "ferry.pdf.products.csv", b"name,pages\nPets,2\n")
    ingest(client, library, "ferry.pdf", FERRY_PDF)
    assert [product["name"] for product in client.get("/v1/products").json()["items"]] == ["Pets"]


def test_links_are_read_from_either_side(client):
    links = client.get("/v1/products/Cycle ticket 1/2").json()["links"]
    linked = client.get("/v1/chunks", params={"product": "Cycle ticket 1/2"}).json()["items"]

    assert [item["link"] for item in linked] == links
    assert "Bicycles" in linked[0]["chunk"]["content"]
    assert "Cycle ticket 1/2" in client.get(f"/v1/chunks/{links[0]['chunk_id']}/products").text


def test_the_doctor_finds_a_sound_home_sound(client):
    assert {check["ok"] for check in client.get("/v1/doctor").json()["items"]} == {True}
