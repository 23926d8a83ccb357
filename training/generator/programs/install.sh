#!/bin/sh
# Installs the charting programs that training draws through, on Debian 12. Run it as root.
set -eu
cd "$(dirname "$0")/../../.."
apt-get install --yes --no-install-recommends \
    libreoffice-calc libreoffice-draw python3-uno r-cran-ggplot2 r-cran-svglite \
    fonts-liberation fonts-dejavu fonts-open-sans fonts-roboto-unhinted fonts-lato \
    fonts-crosextra-carlito
command -v npm >/dev/null || apt-get install --yes --no-install-recommends npm
npm install --prefix build/programs --no-audit --no-fund echarts@6.1.0 vega-datasets@3.3.1
