import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../../scripts/bundle-options.ts";

const PACKAGES = ["scikit-learn", "polars", "boto3"];

function installed(): string {
  const prefix = join(ROOT, ".cache/python");
  const python = join(prefix, "bin/python");
  if (existsSync(python)) return python;
  try {
    const args = ["create", "--yes", "--quiet", "--prefix", prefix, "--channel", "conda-forge", ...PACKAGES];
    execFileSync("micromamba", args, { stdio: ["ignore", 2, 2] });
    return python;
  } catch (cause) {
    throw new Error(`Install micromamba, or set BENCH_PYTHON to a Python with ${PACKAGES.join(", ")}.`, {
      cause,
    });
  }
}

// Where these are set, they hold numpy to older and slower code.
delete process.env.OPENBLAS_CORETYPE;
delete process.env.OPENBLAS_L2_SIZE;

export const PYTHON = process.env.BENCH_PYTHON ?? installed();

export function pythonVersions(): string {
  const script = `import sys, importlib.metadata as m
print("Python " + sys.version.split()[0], *(f"{name} {m.version(name)}" for name in sys.argv[1:]), sep=", ")`;
  return execFileSync(PYTHON, ["-c", script, ...PACKAGES], { encoding: "utf8" }).trim();
}
