#!/bin/sh
# Runs a command in a mount namespace that has no LLVM, no compiler and no OpenCL driver, and with an empty environment.
set -eu
if [ "$1" != --inside ]; then
  exec unshare --map-root-user --mount "$0" --inside "$@"
fi
shift
for folder in /usr/lib/llvm-* /usr/lib/clang /usr/lib/gcc /usr/include /etc/OpenCL; do
  [ ! -d "$folder" ] || mount -t tmpfs none "$folder"
done
for file in /usr/lib/*/libLLVM* /usr/lib/*/libclang* /usr/lib/*/libzstd.so* /usr/bin/*-ld* /usr/bin/*-gcc-*; do
  [ ! -f "$file" ] || mount --bind /dev/null "$file"
done
exec env -i "$@"
