#!/bin/sh
# usage: wrap-compiler.sh PREFIX COMMANDS. Makes an installation whose compiler first runs the commands.
# These may start the real one themselves, as "$real".
set -eu
mkdir -p "$1/bin" "$1/libexec/ncpu"
cp "$NCPU_TEST_STAGE/bin/ncpu-cxx" "$1/bin"
ln -sfn "$NCPU_TEST_STAGE/lib" "$1/lib"
cat >"$1/libexec/ncpu/ncpu-compiler" <<SCRIPT
#!/bin/sh
real='$NCPU_TEST_STAGE/libexec/ncpu/ncpu-compiler'
$2
exec "\$real"
SCRIPT
chmod +x "$1/libexec/ncpu/ncpu-compiler"
