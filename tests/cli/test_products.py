import json

from tests.support.catalogues import ROWS, shop_pdf


def test_the_commands_print_tables_and_json_that_can_be_set_again(anywhere, write):
    def run(*arguments):
        result = anywhere("products", *arguments)
        assert result.code == 0, result.err
        return result.out

    anywhere("add", write("shop.pdf", shop_pdf()))
    assert "7-8" in run("set", "shop.pdf", write("list.json", json.dumps(ROWS)))
    listed = run("list", "--json")
    assert run("set", "shop.pdf", write("again.json", listed), "--json") == listed
    assert "shop.pdf" in run("list")
    assert "mentioned" in run("show", "luna")
    assert "LUNA" in run("of", json.loads(run("show", "luna", "--json"))["links"][0]["chunk_id"])
    assert "FJORD" in run("discover", "shop.pdf")
