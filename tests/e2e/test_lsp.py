"""`vfrc lsp`, as an editor uses it."""

import json
import os

import pytest

from lsp_client import Client, Refusal, edited, path_of, position_of, text_in
from route_scenes import LINTEL, straight
from runner import REPOSITORY

HALL = "chamber hall { at: (0, 0, 0) m, size: (12, 10, 6) m }"


@pytest.fixture
def new_client(vfrc):
    client = Client(vfrc)
    with client.process:
        yield client
        client.process.kill()


@pytest.fixture
def client(new_client):
    new_client.initialize()
    yield new_client
    new_client.shut_down()


def recipe(*lines):
    return "\n".join(["cave 1", *lines, ""])


def found(client, uri, until=lambda _: True):
    text = client.texts[uri] if uri in client.texts else path_of(uri).read_text(encoding="utf-8")
    return [(each["code"], text_in(text, each["range"])) for each in client.diagnostics(uri, until)]


def close(client, uri):
    client.notify("textDocument/didClose", textDocument={"uri": uri})
    del client.versions[uri]


def test_diagnostics_follow_the_text(client):
    uri = client.open(recipe("let a = 1 m", "let a = b"))
    assert found(client, uri) == [("E0102", "a"), ("E0101", "b")]
    assert client.diagnostics(uri)[0]["relatedInformation"][0]["location"]["range"]["start"]["line"] == 1
    client.change(uri, recipe("let a = 1 m"))
    assert found(client, uri) == []
    client.change(uri, recipe("let a = ("))
    assert found(client, uri) == [("E0013", "(")]
    close(client, uri)
    assert client.diagnostics(uri) == []


@pytest.mark.parametrize("start, line_end", [("", "\n"), ("\ufeff", "\r\n"), ("", "\r")])
def test_positions_count_utf16_units(client, start, line_end):
    text = start + 'cave 1 let a = ["é😀", höhle]\nlet ho\u0308he = ["😀😀", höhe2, b]\nlet b = 1\n'
    uri = client.open(text.replace("\n", line_end), "höhle #1 100%.cave")
    assert found(client, uri) == [("E0101", "höhle"), ("E0101", "höhe2")]
    (target,) = client.ask("definition", uri, client.texts[uri].index("b]"))
    assert target == {
        "uri": uri,
        "range": {"start": {"line": 2, "character": 4}, "end": {"line": 2, "character": 5}},
    }


def test_a_broken_route_follows_the_quick_check(client):
    uri = client.open(straight(LINTEL))
    assert found(client, uri) == []
    assert [code for code, _ in found(client, uri, until=len)] == ["E0310"]
    client.change(uri, straight())
    assert found(client, uri) == []


def test_a_failed_requirement_points_at_the_unsaved_text(client):
    uri = client.open(recipe('let note = "😀" \ncarve { shape: sphere((0, 0, 0) m, -2 m) }'))
    assert found(client, uri, until=len) == [("E0301", "-2 m")]


def test_saving_starts_a_new_files_full_check_and_then_keeps_its_findings(client, vfrc):
    uri = client.open_uri((vfrc.folder / "new.cave").as_uri(), recipe("require 1 > 2"))
    client.ask("documentSymbol", uri)
    vfrc.write("new.cave", client.texts[uri])
    client.notify("textDocument/didSave", textDocument={"uri": uri})
    client.ask("documentSymbol", uri)  # so that no check from before the save is taken for the new one
    client.diagnostics(uri, until=len)
    client.news.clear()
    client.notify("textDocument/didSave", textDocument={"uri": uri})
    client.ask("documentSymbol", uri)
    assert not client.news


SLOW = "let n = sum([sum([i * k for k in 1 .. 1000]) for i in 1 .. 3000])"


def test_a_full_check_holds_up_no_answer_and_is_dropped_if_the_text_changes(client):
    uri = client.open(recipe(SLOW, 'require n < 0 else "old"'))
    assert client.ask("hover", uri, client.texts[uri].index("n ="))
    assert client.diagnostics(uri) == []
    client.change(uri, recipe(SLOW, 'require n < 0 else "new"'))
    assert client.diagnostics(uri, until=len)[0]["message"] == "new"


def test_an_imported_file_is_part_of_its_recipe(client):
    part = client.open(recipe("let deeper = depth + 1 m"), "parts/part.cave")
    assert found(client, part) == [("E0101", "depth")]
    main = client.open(recipe('import "parts/part.cave"', "let depth = 2 m", "let x = deeper"))
    client.diagnostics(part, until=lambda list: not list)
    client.change(part, recipe("let deepest = depth + 1 m"))
    assert found(client, main, until=len) == [("E0101", "deeper")]
    close(client, main)
    assert found(client, part, until=len) == [("E0101", "depth")]


def test_an_import_that_is_not_open_is_read_again_when_it_changes(client, vfrc):
    part = vfrc.write("my part.cave", recipe("let a = b")).as_uri()
    client.open(recipe('import "my part.cave"'))
    assert found(client, part) == [("E0101", "b")]
    vfrc.write("my part.cave", recipe("let a = 1"))
    client.notify("workspace/didChangeWatchedFiles", changes=[{"uri": part, "type": 2}])
    client.diagnostics(part, until=lambda list: not list)


def test_importing_a_pipe_does_not_hang(client, vfrc):
    os.mkfifo(vfrc.folder / "pipe")
    assert found(client, client.open(recipe('import "pipe"'))) == [("E0001", '"pipe"')]


def test_a_buffer_with_no_file(client):
    uri = client.open_uri("untitled:Untitled-1", recipe("let a = 1", "let b = a + c"))
    assert found(client, uri) == [("E0101", "c")]
    assert client.ask("definition", uri, client.texts[uri].index("a +"))[0]["uri"] == uri


@pytest.mark.parametrize(
    "marked, present, absent",
    [
        ("cham|", "chamber passage let param", "sphere hall passage_body"),
        ("cham| other { at: 1 }", "chamber", "let"),
        ("chamber b { |", "at size form id", "hall sphere"),
        ("chamber b {\n  at: (0, 0, 0) m\n  si|\n  heading: 3 deg\n}", "size", "at heading"),
        ("chamber b { si|ze: 1 }", "size", "hall"),
        ("passage { from: |", "hall later", "chamber from"),
        ("passage { from: hall, section: keyhole(|", "width hall", "p"),
        ("carve { shape: sphere(hall.at, |) }", "radius hall", "at"),
        ("carve { shape: sphere(radius: 1 m, |) }", "at", "radius hall"),
        ("let a = hall.|", "floor size", "hall"),
        ("let a = hall.at.|", "x z", "floor"),
        ("let a = (1 .. 2).l|", "low high", "x"),
        ("let a = 3 |", "m cm deg", "hall"),
        ("let a = [(1, 2, 3)c|", "cm", "hall"),
        ("param a: le|", "length range chamber", "hall"),
        ("fn f(a: |", "point", "hall"),
        ("fn f(a) {\n  let b = 1\n  let c = |\n  let d = 2\n  d\n}", "a b sqrt", "c d place"),
        ("fn f(a) {\n  |\n  a\n}", "a let", "chamber"),
        ("group g(a: length) {\n  carve { shape: sphere(up, |) }\n  let b = 1\n}", "a b", "g"),
        ("for turn in 1 .. 3 {\n  if tu|", "turn", "chamber"),
        ("let a = [tu| for turn in []]", "turn", "chamber"),
        ("let a = 1 + * ha|", "hall", "chamber"),
    ],
)
def test_completion(client, marked, present, absent):
    uri, cursor = client.open_marked(recipe(HALL, marked, "let later = 1"))
    labels = [item["label"] for item in client.ask("completion", uri, cursor)]
    assert set(present.split()) <= set(labels) and not set(absent.split()) & set(labels)


@pytest.mark.parametrize("marked", ["// ha|", 'let a = "ha|"', "let a = 12|", "chamber ha|", "let ha|"])
def test_nothing_is_offered_where_no_name_is_used(client, marked):
    assert client.ask("completion", *client.open_marked(recipe(HALL, marked))) == []


@pytest.mark.parametrize(
    "marked, label, result",
    [
        ("// é\nca|", "cave 1", "// é\ncave 1"),
        ("cave 1\ncha|m", "chamber", "cave 1\nchamber ${1:name} { at: $2, size: $3 }"),
        ("cave 1\nchamber é { si|", "size", "cave 1\nchamber é { size: "),
        ("cave 1\nchamber é { s|i: 1 }", "size", "cave 1\nchamber é { size: 1 }"),
        ("cave 1\nlet é = 12c|", "cm", "cave 1\nlet é = 12cm"),
    ],
)
def test_what_a_completion_writes(client, marked, label, result):
    uri, cursor = client.open_marked(marked)
    (item,) = [item for item in client.ask("completion", uri, cursor) if item["label"] == label]
    assert edited(client.texts[uri], [item["textEdit"]]) == result


PIT = """// A hole. Its `depth` is from the rim. It is round.
group pit(depth: length = 2 m, turn: angle = 0) {
  let half = depth / 2 // of the way down
}"""


@pytest.mark.parametrize(
    "marked, words",
    [
        ("p|it a {}", ["group pit(depth: length = 2 m, turn: angle = 0)\n", "A hole."]),
        (
            "pit a { d|epth: 1 m }",
            ["depth: length = 2 m\n", "a length, in `m` or `cm`", "\nIts `depth` is from the rim.\n"],
        ),
        ("pit a { turn|: 0 }", ["an angle, in `deg` or `rad`"]),
        ("pit a {}\nlet b = a.h|alf", ["let half = depth / 2\n", "a length", "of the way down"]),
        ("let b| = 2 m * 3 m", ["an area"]),
        ("let b = 2 c|m", ["0.01 m"]),
        ("let b = no|ise((0, 0, 0))", ["`noise(position, key)`", "Smooth noise"]),
        ("po|st(whole_world, host_rock)", ["`post(address, record)`"]),
        ("world { ce|ll: 1 m }", ["cell: length = 25 cm", "spacing of the lattice"]),
        ("// ![x](y) <b> `a<b`\nlet b| = 1", [r"!\[x\](y) \<b\> `a<b`"]),
    ],
)
def test_hover(client, marked, words):
    text = client.ask("hover", *client.open_marked(recipe(PIT, marked)))["contents"]["value"]
    assert [each for each in words if each not in text] == []


def test_the_library_is_still_offered_after_fifty_errors(client):
    uri, cursor = client.open_marked(recipe("let a = sph| " + "$" * 60))
    assert "sphere" in [item["label"] for item in client.ask("completion", uri, cursor)]


def test_a_definition_in_the_standard_library_can_be_opened(client):
    for marked, name in [("cham|ber a {}", "chamber"), ("chamber a { si|ze: 1 }", "size")]:
        (target,) = client.ask("definition", *client.open_marked(recipe(marked)))
        text = path_of(target["uri"]).read_text(encoding="utf-8")
        assert text_in(text, target["range"]) == name and "group chamber(" in text
    copy = client.open_uri(target["uri"], text)
    assert client.ask("hover", copy, text.index("group chamber(") + 7)
    with pytest.raises(Refusal, match="not declared in this recipe"):
        client.ask("rename", copy, text.index("group chamber(") + 7, newName="room")
    assert copy not in client.news


# Each `@` is one name, wherever it stands; the names around it are others of the same spelling.
SAME_NAME = [
    "let @ = 1\nfn f(x) { x + @ }\nfn g(old) { old }\nlet b = [old for old in 1 .. @]",
    "shape @(p: point) { length(p) - 1 m }\ncarve old { shape: @() }",
    "shape @(p: point) { length(p) - 1 m }\nfn f(a: @) { move(@, up * 1 m) }",
    "record r(@: length) { let b = @ }\nr x { @: 1 m }\nlet old = x.@ + r(@: 2 m).@",
    'let @ = (1, 2)\nrequire true else "\\"old\\" {@.x} {@}"',
    "let @ = 1\nfor a in [] { let b = @ }\nfn f(a = @) { a }\nlet c = f(2)",
    "record @(a: number) {}\npost(whole_world, @(1))\nlet b = posted(whole_world, @)",
    "let @ = 1.5\nlet b = floor(@)\nfn f(shape) { let old = 1\nold }",
    "for @ in 1 .. 2 { carve { shape: sphere(up * @ * 1 m, random(1 m .. 2 m)) } }",
    "param @: number = 1\nrequire @ > 0",
]


@pytest.mark.parametrize("pattern", SAME_NAME)
def test_references_and_rename(client, pattern):
    pattern = recipe(pattern)
    text = pattern.replace("@", "old")
    uri = client.open(text)
    places = [len(pattern[:index].replace("@", "old")) for index, mark in enumerate(pattern) if mark == "@"]
    starts = [position_of(text, place) for place in places]
    for place in places:
        references = client.ask("references", uri, place, context={"includeDeclaration": True})
        assert [each["range"]["start"] for each in references] == starts
        assert [each["range"]["start"] for each in client.ask("documentHighlight", uri, place)] == starts
        assert text_in(text, client.ask("prepareRename", uri, place)) == "old"
        edits = client.ask("rename", uri, place, newName="größe")["changes"][uri]
        assert edited(text, edits) == pattern.replace("@", "größe")
    assert len(client.ask("references", uri, place, context={"includeDeclaration": False})) == len(places) - 1


BLOB = "group blob(at: point = (0, 0, 0) m) { carve { shape: sphere(at, random(2 m .. 5 m)) } }"


@pytest.mark.parametrize(
    "before, after",
    [
        ("blob |a {}", 'blob b { id: "a" }'),
        ("blob |a { at: up * 1 m }\nlet c = a.at", 'blob b { id: "a", at: up * 1 m }\nlet c = b.at'),
        ("blob |a {\r\n\tat: up * 1 m\r\n}", 'blob b {\r\n\tid: "a"\r\n\tat: up * 1 m\r\n}'),
        ("blob |a { id: 7 }", "blob b { id: 7 }"),
        (
            "group |a() { blob {} }\na {}\nif true { a {} }\na c {}",
            'group b() { blob {} }\nb { id: "a #1" }\nif true { b { id: "if #1a #1" } }\nb c {}',
        ),
    ],
)
def test_a_renamed_feature_keeps_its_form(client, vfrc, before, after):
    def hash_of(text):
        return vfrc.json("bench", vfrc.write("b.cave", text), "--cell", "1m", "--backend", "interp")["hash"]

    uri, cursor = client.open_marked(recipe(BLOB, before))
    text = client.texts[uri]
    renamed = edited(text, client.ask("rename", uri, cursor, newName="b")["changes"][uri])
    assert renamed == recipe(BLOB, after) and hash_of(renamed) == hash_of(text)
    if 'id: "' in after:
        assert hash_of(renamed.replace('id: "', 'id: "other')) != hash_of(text)


def test_every_feature_of_an_example_can_be_renamed(client):
    text = (REPOSITORY / "examples/first_cave.cave").read_text(encoding="utf-8")
    uri = client.open(text)
    named = [each for each in client.ask("documentSymbol", uri) if "detail" in each]
    for symbol in named:
        position = symbol["selectionRange"]["start"]
        edits = client.ask("rename", uri, position=position, newName="renamed")["changes"][uri]
        assert f'id: "{symbol["name"]}"' in edited(text, edits)
    assert len(named) > 5


@pytest.mark.parametrize(
    "marked, name, words",
    [
        ("let |a = random()", "b", "would reshape the cave"),
        ("group g(|a: number = random()) {}\ng {}", "b", "would reshape the cave"),
        ("let |a = 1\nlet b = 2", "b", "declared twice"),
        ("let |a = 1\nfn unused(b) { a + b }", "b", "already means something else"),
        ("let |a = 1\nlet c = up", "up", "already means something else"),
        ("record r(|a: number) {}\nfn unused(x) { x.a }", "b", "line 3"),
        ("let |a = 1\nlet c = (a", "b", "mend the errors"),
        ("let |a = 1", "if", "cannot be a name"),
        ("let |a = 1", "two words", "cannot be a name"),
        ("let |a = 1", "b = 1 //", "cannot be a name"),
        ("let |a = 1", "", "cannot be a name"),
        ("let a = |up", "b", "not declared in this recipe"),
        ("let a = |12", "b", "no name here"),
    ],
)
def test_a_rename_that_would_change_something_is_refused(client, marked, name, words):
    with pytest.raises(Refusal, match=f"-32803: .*{words}"):
        client.ask("rename", *client.open_marked(recipe(marked)), newName=name)


def test_a_rename_reaches_each_recipe_that_imports_the_file(client, vfrc):
    part = vfrc.write("part.cave", "\ufeffcave 1 let depth = 2 m\r\n").as_uri()
    first, cursor = client.open_marked(recipe('import "part.cave"', "let a = |depth"))
    second = client.open(recipe('import "./part.cave"', "let b = depth"), "b.cave")
    assert len(client.ask("references", first, cursor, context={"includeDeclaration": True})) == 3
    changes = client.ask("rename", first, cursor, newName="drop")["changes"]
    assert set(changes) == {part, first, second}
    assert edited("cave 1 let depth = 2 m\r\n", changes[part]) == "cave 1 let drop = 2 m\r\n"
    assert edited(client.texts[second], changes[second]).endswith("let b = drop\n")


def test_symbols(client):
    def outline(symbols):
        return [(each["name"], *outline(each["children"])) for each in symbols]

    uri = client.open(recipe(HALL, PIT, "let broken = )", "for i in 1 .. 2 { pit {} }"))
    assert outline(client.ask("documentSymbol", uri)) == [
        ("hall",),
        ("pit", ("half",)),
        ("broken",),
        ("pit",),
    ]


@pytest.mark.parametrize(
    "before, after",
    [
        ("\ufeffcave 1\r\nlet é=1m", "\ufeffcave 1\r\nlet é = 1 m\r\n"),
        ("cave 1\nlet  a = (", "cave 1\nlet  a = ("),
    ],
)
def test_formatting(client, before, after):
    options = {"tabSize": 4, "insertSpaces": True}
    assert edited(before, client.ask("formatting", client.open(before), options=options)) == after


@pytest.mark.parametrize(
    "wrong, mended",
    [
        ("world { cell: 2 }", ["world { cell: 2 m }", "world { cell: 2 cm }"]),
        ("world { sede: 2 }", ["world { seed: 2 }"]),
        ("let é = 2,5 m", ["let é = 2.5 m"]),
        ("let a = 3 \u2212 1", ["let a = 3 - 1"]),
        ("let a = 3 metres", ["let a = 3 m"]),
        ("let a = 3 m + 2 deg", []),
    ],
)
def test_quick_fixes(client, wrong, mended):
    uri = client.open(recipe(wrong))
    for line, expected in [(1, mended), (0, [])]:
        place = {"line": line, "character": 0}
        actions = client.ask(
            "codeAction", uri, range={"start": place, "end": place}, context={"diagnostics": []}
        )
        results = [edited(recipe(wrong), action["edit"]["changes"][uri]) for action in actions]
        assert results == [recipe(each) for each in expected]


def test_messages_out_of_order(new_client):
    client = new_client
    client.open(recipe("let a = b"))
    with pytest.raises(Refusal, match="-32002"):
        client.request("shutdown")
    with pytest.raises(Refusal, match="-32602"):
        client.request("initialize")
    assert client.request("initialize", capabilities={})["capabilities"]["renameProvider"] is True
    with pytest.raises(Refusal, match="-32600"):
        client.initialize()
    client.request("shutdown")
    with pytest.raises(Refusal, match="-32600"):
        client.request("shutdown")
    client.notify("exit")
    client.finish(0)
    assert not client.news


@pytest.mark.parametrize("last", [b"", b"Content-Length: 50\r\n\r\n{", b"Content-Len", "exit"])
def test_ending_without_a_shutdown_is_a_failure(new_client, last):
    new_client.initialize()
    if last == "exit":
        new_client.notify("exit")
        new_client.process.wait()
    else:
        new_client.send_bytes(last)
    new_client.finish(1)


def call(method, **params):
    return {"jsonrpc": "2.0", "id": "x", "method": method, "params": params}


def test_malformed_messages_get_the_protocols_errors(client):
    document = {"uri": client.open(recipe("let a = 1"))}
    for message, number, code in [
        (b"{", None, -32700),
        (b"", None, -32700),
        (b"{} {}", None, -32700),
        (b"[" * 5000, None, -32700),
        ([], None, -32600),
        ({"id": 1, "method": "shutdown"}, 1, -32600),
        ({"jsonrpc": "2.0", "id": 1, "method": 2}, 1, -32600),
        ({"jsonrpc": "2.0", "id": [], "method": "shutdown"}, None, -32600),
        (call("textDocument/unknown"), "x", -32601),
        (call("$/unknown"), "x", -32601),
        (call("textDocument/didClose", textDocument=document), "x", -32601),
        (call("textDocument/hover"), "x", -32602),
        (call("textDocument/hover", textDocument={"uri": "file:///closed.cave"}), "x", -32602),
        (
            call("textDocument/hover", textDocument=document, position={"line": -1, "character": 0}),
            "x",
            -32602,
        ),
        (
            call("textDocument/rename", textDocument=document, position={"line": 1, "character": 4}),
            "x",
            -32602,
        ),
        (call("textDocument/codeAction", textDocument=document, range=3), "x", -32602),
    ]:
        client.send(message)
        response = client.response()
        assert (response["id"], response["error"]["code"]) == (number, code), message


@pytest.mark.parametrize(
    "header", [b"Content-Length: x", b"Content-Length: -1", b"Content-Length: 9" + b"9" * 20, b"A: b"]
)
def test_the_message_after_a_bad_header_is_found(client, header):
    client.send_bytes(header + b"\r\n\r\n{}")
    assert client.response()["error"]["code"] == -32700
    content = json.dumps(call("unknown")).encode()
    client.send_bytes(b"content-length: %d\r\nContent-Type: x\r\n\r\n%s" % (len(content), content))
    assert client.response()["id"] == "x"


def test_notifications_get_no_answer(client):
    uri = client.open(recipe("let a = 1"))
    client.notify("$/cancelRequest", id=1)
    client.notify("textDocument/didChange", textDocument={"uri": uri, "version": 2}, contentChanges=[])
    client.send({"jsonrpc": "2.0", "id": 9, "result": None})
    assert client.ask("hover", uri, position={"line": 1e30, "character": 1e30}) is None
    assert len(client.log) == 1 and "whole `text`" in client.log[0]


@pytest.mark.parametrize("step", [61, pytest.param(1, marks=pytest.mark.slow)])
@pytest.mark.parametrize("example", sorted(REPOSITORY.glob("examples/*.cave")), ids=lambda path: path.stem)
def test_the_prefixes_of_an_example(client, example, step):
    # With no file, nothing is laid out; other tests cover that, and here it would take most of the time.
    text, uri = example.read_text(encoding="utf-8"), client.open_uri("untitled:typing", "")
    for length in [*range(0, len(text), step), len(text)]:
        client.change(uri, text[:length])
        # The word at the cursor is set aside for completion, so its further letters would repeat the work.
        if not text[length - 1].isalpha():
            assert isinstance(client.ask("completion", uri, length), list)
        client.ask(
            ("hover", "definition", "references", "documentSymbol", "formatting")[length % 5], uri, length
        )
        assert client.news[uri]["version"] == client.versions[uri]
    assert client.diagnostics(uri) == []
