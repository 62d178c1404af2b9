"""Replay every certificate in this bundle. Run it as: python -I -S verify.py

Exit codes: 0 all valid, 3 something is invalid, missing or changed, 2 a file is malformed,
4 a replay stopped at its work limit.
"""

import json
import sys
from hashlib import sha256
from pathlib import Path


def main(root: Path) -> int:
    sys.path.insert(0, str(root))
    sys.dont_write_bytecode = True
    try:
        manifest = json.loads((root / "manifest.json").read_bytes())
        listed = {entry["file"]: entry for entry in manifest["certificates"]}
        changed = [
            name
            for name, digest in manifest["sha256"].items()
            if not (root / name).is_file()
            or sha256((root / name).read_bytes()).hexdigest() != digest
        ]
    except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
        print(f"cannot read manifest.json: {error}")
        return 2
    if changed:
        print(f"missing or changed since the bundle was made: {', '.join(changed)}")
        return 3

    from certify.checker.report import examine, exit_code

    present = {path.relative_to(root).as_posix() for path in root.glob("certificates/**/*.json")}
    statuses = []
    for name in sorted(present | listed.keys()):
        report = examine(root / name)
        found = {**report.to_json(), "file": name}
        entry = listed.get(name, {})
        expected = entry and all(found.get(key) == entry[key] for key in entry if key != "claim")
        if name not in present or (
            report.theorem and not (expected and entry["claim"] == report.theorem.certificate.claim)
        ):
            report = report._replace(status="unexpected", message="not as the manifest lists it")
        statuses.append(report.status)
        print(f"{name}: {report.headline}")
        if report.valid:
            print(f"  {report.statement}\n  sha256:{report.identifier}")
    print(f"{statuses.count('valid')} of {len(statuses)} certificates replayed as listed.")
    return exit_code(statuses)


if __name__ == "__main__":
    sys.stdout = open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False)  # noqa: SIM115
    sys.exit(main(Path(__file__).resolve().parent))
