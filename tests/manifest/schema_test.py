"""Changes each node of a full manifest in every way, and compares two verdicts on each result."""

import copy
import json
import pathlib
import re
import subprocess
import sys
import tempfile

import jsonschema

TESTS = pathlib.Path(__file__).parent.parent
SCHEMA = json.loads((TESTS.parent / "flags.schema.json").read_text())
FULL = json.loads((TESTS / "data" / "full.json").read_text())
STAND_INS = [None, True, 7, 2.5, "zz", [], ["zz"], [7], {}, {"zz": 1}]

# What a schema cannot see: a name that is defined elsewhere, an expression's type, a value's range.
MEANING = re.compile(
    r"unknown (switch|configuration|target) |cannot be \S+: its |has no value in|constraint does"
    r"|not a value of this enum|below its minimum|cannot compare|this expression gives"
    r"|cannot take text|takes integers|reads manifest version|both give|is inactive"
    r"|cannot be bound at run time|cannot include|is no static library"
)


def paths(node, path=()):
    yield path, node
    children = (
        node.items()
        if isinstance(node, dict)
        else enumerate(node)
        if isinstance(node, list)
        else []
    )
    for key, child in children:
        yield from paths(child, (*path, key))


def changed(path, value, remove=False):
    root = copy.deepcopy(FULL)
    parent = root
    for key in path[:-1]:
        parent = parent[key]
    if remove:
        del parent[path[-1]]
    else:
        parent[path[-1]] = value
    return root


def cases():
    for path, node in paths(FULL):
        if path:
            yield path, "removed", changed(path, None, remove=True)
            for value in STAND_INS:
                yield path, value, changed(path, value)
        if isinstance(node, dict):
            yield (*path, "zz"), "added", changed((*path, "zz"), True)


def reader_errors(folder, manifest):
    (folder / "flags.json").write_text(json.dumps(manifest, indent=1))
    run = subprocess.run(
        [sys.argv[1], "show"], cwd=folder, capture_output=True, text=True, check=False
    )
    assert run.returncode in (0, 2), run
    return [line for line in run.stderr.splitlines() if ": error: " in line]


def check_keys(folder):
    """Each key that the reader lists is in the schema and in the full manifest."""
    used = {path[-1] for path, _ in paths(FULL) if path}
    described = {
        path[-1]
        for path, node in paths(SCHEMA)
        if path[-2:-1] == ("properties",)
        and isinstance(node, dict)
        and ("description" in node or "$ref" in node)
    }
    known = set()
    for path, node in paths(FULL):
        if isinstance(node, dict):
            reader_errors(folder, changed((*path, "zzzzzz"), True))
            run = subprocess.run(
                [sys.argv[1], "show"], cwd=folder, capture_output=True, text=True, check=False
            )
            for keys in re.findall(
                r"unknown (?:key|option).*\n.*\n.*\n.*expected one of: (.*)", run.stderr
            ):
                known.update(keys.split(", "))
    assert len(known) > 60, known
    assert not known - used, known - used
    assert not known - described - {"env", "else"}, known - described


def main():
    jsonschema.Draft7Validator.check_schema(SCHEMA)
    validator = jsonschema.Draft7Validator(SCHEMA)
    disagreements = []
    verdicts = {True: 0, False: 0}
    with tempfile.TemporaryDirectory() as name:
        folder = pathlib.Path(name)
        validator.validate(FULL)
        assert not reader_errors(folder, FULL), reader_errors(folder, FULL)
        check_keys(folder)
        for path, change, manifest in cases():
            errors = reader_errors(folder, manifest)
            valid = validator.is_valid(manifest)
            verdicts[valid] += 1
            # The type of a value in "set" is that of a switch, which is declared elsewhere.
            structural = [
                e
                for e in errors
                if not MEANING.search(e)
                and not ("has type" in e and ("set" in path or len(path) == 2))
                and not ("holds whole numbers" in e and "set" in path)
            ]
            if (valid and structural) or (not valid and not errors):
                disagreements.append(
                    f"{path} {change!r}: schema says {valid}, reader says {errors}"
                )
    print("\n".join(disagreements))
    print(
        f"{verdicts[True]} accepted, {verdicts[False]} rejected, {len(disagreements)} disagreements"
    )
    return 1 if disagreements or min(verdicts.values()) == 0 else 0


if __name__ == "__main__":
    sys.exit(main())
