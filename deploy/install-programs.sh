#!/bin/sh
# Installs the programs that `make cluster` or `make test` needs and this machine lacks:
# Debian's packages where there is apt, and the rest from conda-forge into .tools/.
set -eu
cd "$(dirname "$0")/.."
PATH="$PWD/.tools/bin:$PATH"
apt=""
conda=""

has() { command -v "$1" >/dev/null; }
lacks() {
    if has apt-get; then apt="$apt $1"; else conda="$conda $2"; fi
}

has initdb || ls /usr/lib/postgresql/*/bin/initdb >/dev/null 2>&1 || lacks postgresql postgresql
has redis-server || lacks redis-server redis-server
has weed || conda="$conda seaweedfs"
if [ "$1" = test ]; then
    has git || lacks git git
    has epubcheck || lacks epubcheck ""
    has chromium-headless-shell || lacks chromium-headless-shell ""
    has socat || lacks socat socat
    has firefox-esr || has firefox || lacks firefox-esr firefox
    has wget || lacks wget wget
    tesseract --list-langs 2>/dev/null | grep -qx rus ||
        lacks "tesseract-ocr tesseract-ocr-rus" tesseract
    [ -d /usr/share/fonts/truetype/dejavu ] || lacks fonts-dejavu-core ""
    [ -x .tools/bin/docker-compose ] || conda="$conda docker-compose"
fi

if [ -n "$apt" ]; then
    if [ "$(id -u)" = 0 ]; then sudo=""; else sudo=sudo; fi
    echo "Installing with apt:$apt"
    $sudo apt-get update -qq
    $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $apt
fi

from_conda_forge() {
    prefix=$1
    shift
    installer=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "Install micromamba, mamba or conda, which is needed to fetch: $*" >&2
        exit 2
    }
    if [ -d "$prefix/conda-meta" ]; then action=install; else action=create; fi
    echo "Installing from conda-forge: $*"
    "$installer" $action -q -y -p "$PWD/$prefix" --override-channels -c conda-forge "$@"
}

[ -z "${conda# }" ] || from_conda_forge .tools $conda
# It runs on EPUBCheck's Java, which saves half a gigabyte.
if [ "$1" = test ] && ! has verapdf && [ ! -x .tools/verapdf/bin/verapdf ]; then
    from_conda_forge .tools/verapdf --no-deps verapdf
fi
