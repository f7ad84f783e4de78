#!/usr/bin/env bash
# Gradescope runs this once, as root, when it builds the autograder's image.
set -euo pipefail
umask 022
root=${AUTOGRADER:-/autograder}
runtime=$root/runtime
mkdir -p "$runtime"
cd "$runtime"

if ! python3 -m pip --version > /dev/null 2>&1; then
    apt-get update
    DEBIAN_FRONTEND=noninteractive apt-get install -y python3-pip
fi
python3 -m pip install --quiet --upgrade --target tools uv
uv=$runtime/tools/bin/uv

# teachkit needs Python 3.12, and Ubuntu 22.04 has 3.10. The student's user must be able to run it.
python=
for candidate in $(type -aP python3 python3.{15..12}); do
    if setpriv --reuid 65534 --regid 65534 --clear-groups \
        env "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 12))' 2> /dev/null; then
        python=$candidate
        break
    fi
done
if [ -z "$python" ]; then
    "$uv" python install --no-bin --install-dir "$runtime/python" 3.15
    python=$(ls -d "$runtime"/python/cpython-3.15*/bin/python3.15 | head -n 1)
fi
"$uv" venv --quiet --clear --python "$python" venv
"$uv" pip install --quiet --python venv/bin/python --requirements "$root/source/requirements.txt"

packages=$(venv/bin/python -c 'import sysconfig; print(sysconfig.get_path("purelib"))')
cp -r "$root/source/teachkit" "$packages/"
chmod -R a+rX,go-w "$packages/teachkit"
# Compile what submissions import: their user cannot store the result, and would pay for it each time.
venv/bin/python -I -c 'import matplotlib.pyplot, sklearn.ensemble, sklearn.pipeline
import teachkit.classroom.execution.worker; from teachkit import *'
chmod -R go-rwx "$packages"/teachkit/exercises/sets/*
chmod go+r "$packages/teachkit/exercises/sets/__init__.py"
