"""Stepping through the classroom page, in Chromium. A step should take under 50 ms."""

import sys
from statistics import median

from harness import ROOT, job, row, shop

sys.path.append(str(ROOT / "tests/explain"))

from chromium import CHROMIUM, in_chromium

# A step is timed from the start of a frame until that frame has been painted.
STEPS = """
const frame = () => new Promise(done => view.requestAnimationFrame(done));
const painted = () => new Promise(done => setTimeout(done));
const times = [], last = +$("#slider").max;
for (const start of [0, last >> 1, last - 40]) {
  $("#slider").value = start;
  $("#slider").dispatchEvent(new view.Event("input"));
  await frame();
  for (let count = 0; count < 40; count++) {
    await frame();
    const began = performance.now();
    press("ArrowRight");
    await painted();
    times.push(performance.now() - began);
  }
}
return times;
"""


@job
def classroom_job():
    if not CHROMIUM:
        return row("A step of the classroom page", "needs Chromium", "")
    page = shop(8000)
    for label, markup in {"many lines": page, "one line": page.replace("\n", "")}.items():
        times = in_chromium(markup, STEPS)
        took = f"{median(times):.0f} ms, and {max(times):.0f} ms at most"
        row(f"A step of the classroom page, {len(markup) / 1e6:.1f} MB in {label}", took, "")
