"""Time `certify inequality` beside Sollya on 15 inequalities, which were fixed before any timing.

    python benchmarks/peer_inequalities.py [--repeats 5] [--limit 60] [--clock wall|cpu]

Each is f > 0 on a closed interval. Sollya gets the script of benchmarks/peers/ with this f. It
finds no zero, and a positive value at the upper end.
"""

import sys
from pathlib import Path
from statistics import geometric_mean
from tempfile import TemporaryDirectory

from peers import margin, measure, options

#: f, and the ends of the interval: five easy, five with a thin margin, five with cancellation.
PROBLEMS = [
    ("exp(x)-1-x", "1/10", "10"),
    ("x-log(1+x)", "1/100", "100"),
    ("atan(x)-x/(1+x^2)", "1/10", "20"),
    ("1-x^2/2+x^4/24-cos(x)", "1/2", "6"),
    ("exp(x^2/2)-cosh(x)", "1/10", "5"),
    ("x^x-692200/1000000", "1/10", "2"),
    ("sin(x)/x+217234/1000000", "1", "30"),
    ("2*sin(x)+tan(x)-3*x", "1/100", "3/2"),
    ("(sin(x)/x)^3-cos(x)", "1/100", "3/2"),
    ("exp(x^2)*erfc(x)-2/(sqrt(pi)*(x+sqrt(x^2+2)))", "0", "10"),
    ("exp(1)-(1+1/x)^x-exp(1)/(2*x+2)", "1", "1000"),
    ("log(1+x)-(6*x+3*x^2)/(6+6*x+x^2)", "1/1000", "10"),
    ("sinh(x)-x-x^3/6-x^5/120-x^7/5040", "1/100", "4"),
    (margin(4, 8, "x"), "1/10", "50"),
    (margin(7, 11, "x"), "1/10", "50"),
]
SCRIPT = """prec=200!; verbosity=0!; roundingwarnings=off!;
f={0};
diam=1e-7!; z=findzeros(f,[{1};{2}]);
if z==[||] && inf(evaluate(f,[{2};{2}]))>0 then print("PROVED") else print("FAILED",length(z));
quit;
"""


def main():
    args, ratios = options(__doc__.splitlines()[0]), []
    print(f"{args.clock} seconds of Sollya and of certify")
    with TemporaryDirectory() as name:
        folder = Path(name)
        for f, lower, upper in PROBLEMS:
            (folder / "problem.sollya").write_text(SCRIPT.format(f, lower, upper))
            ours = [sys.executable, "-m", "certify", "inequality", f"{f} > 0"]
            ours += ["--on", f"x={lower}..{upper}", "-o", "out.json", "--force"]
            pair = measure([["sollya", "problem.sollya"], ours], folder, args)
            texts = (x if isinstance(x, str) else f"{x:.3f}" for x in pair)
            print(*(f"{text:>8}" for text in texts), f"{f[:50]} on [{lower}, {upper}]", flush=True)
            if not any(isinstance(x, str) for x in pair):
                ratios.append(pair[0] / pair[1])
    print(f"Both prove {len(ratios)}; certify is {geometric_mean(ratios):.2f} times as fast.")


if __name__ == "__main__":
    main()
