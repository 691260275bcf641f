# Ways to install a tool. All but `system` put it in a folder of the cache, and that folder on PATH.

export PELSCOPE_CACHE=${XDG_CACHE_HOME:-$HOME/.cache}/pelscope
CACHE=$PELSCOPE_CACHE

say() { echo "pelscope: $*" >&2; }
fail() { say "$@"; exit 1; }
has() { command -v "$1" >/dev/null; }

# at_least VERSION PROGRAM: whether the program runs, and its `--version` is this one or later.
at_least() {
  local found
  found=$("$2" --version 2>/dev/null | grep -oE '[0-9]+(\.[0-9]+)*' | head -1) &&
    printf '%s\n' "$1" "$found" | sort -C -t. -k1,1n -k2,2n -k3,3n
}

first_of() {
  for name; do if command -v "$name"; then return; fi; done
}

cached() { [ -d "$CACHE/$1" ] && [ ! -e "$CACHE/$1.partial" ]; }

# into FOLDER COMMAND...: runs the command unless an earlier run has completed the folder.
into() {
  local folder=$CACHE/$1
  if ! cached "$1"; then
    say "installing $1 into $CACHE"
    mkdir -p "$CACHE"
    touch "$folder.partial"
    rm -rf "$folder"
    "${@:2}" >&2
    rm "$folder.partial"
  fi
  PATH=$folder/bin:$PATH
}

# system PROGRAM PACKAGE...: installs the Debian package of each program that is missing.
system() {
  local missing=()
  while [ $# -gt 0 ]; do
    has "$1" || missing+=("$2")
    shift 2
  done
  if [ ${#missing[@]} -gt 0 ]; then debian "${missing[@]}"; fi
}

debian() {
  has apt-get || fail "install your system's equivalent of these Debian packages, then try again: $*"
  [ "$(id -u)" = 0 ] || fail "run this, then try again: sudo apt-get install $*"
  say "installing system packages, as root: $*"
  apt-get update -qq >&2
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >&2
}

# from_conda FOLDER SPEC...
from_conda() {
  into "$1" micromamba create -q -y -p "$CACHE/$1" --override-channels -c conda-forge "${@:2}"
}

# from_cargo NAME VERSION CRATE. Light optimisation shortens the wait, and these tools need no more.
from_cargo() {
  into "$1-$2" env CARGO_PROFILE_RELEASE_OPT_LEVEL=1 CARGO_PROFILE_RELEASE_LTO=off \
    cargo install "$3" --version "$2" --locked --root "$CACHE/$1-$2"
}

# The rest take NAME VERSION.
from_conda_or_cargo() {
  if has micromamba; then from_conda "$1-$2" "$1=$2"; else from_cargo "$1" "$2" "$1"; fi
}

# These two also take other packages after those.
from_npm() {
  into "${1##*/}-$2" npm install --prefix "$CACHE/${1##*/}-$2" "$1@$2" "${@:3}"
}

from_pip() {
  cached "$1-$2" || python3 -c "import ensurepip" 2>/dev/null || debian python3-venv
  into "$1-$2" make_venv "$CACHE/$1-$2" "$1==$2" "${@:3}"
}

make_venv() {
  python3 -m venv "$1"
  "$1/bin/pip" install -q --disable-pip-version-check "${@:2}"
}
