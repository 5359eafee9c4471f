from benchmarks.files import ROOT
from benchmarks.tables import PAGES, alternatives, filled

for path in PAGES:
    path.write_text(filled(path.read_text(encoding="utf-8")), encoding="utf-8")
alternatives.plot(ROOT / "docs/accuracy-latency.svg")
