#!/bin/sh
# with-path.sh FOLDER COMMAND...: runs the command with that folder first on PATH.
PATH=$1:$PATH
shift
exec "$@"
