#!/bin/sh
# Rebuilds a pelscope playground's keys on a real Redis, in one transaction.
# Arguments are passed to redis-cli:  sh this-file -h HOST -p PORT
# It writes only to the keys listed below, and stops at the start if one of them exists.
set -eu

# The quotes around END keep the shell from reading anything in these two blocks.
keys() {
  cat <<'END'
@KEYS@
END
}

commands() {
  cat <<'END'
MULTI
@COMMANDS@
PING rebuilt
EXEC
END
}

stop() {
  printf '%s\n' "$1" >&2
  exit 1
}

existing=$(keys | redis-cli "$@" --no-raw) || stop 'redis-cli failed. Nothing was changed.'
case $existing in
  '(integer) 0') ;;
  '(integer) '*) stop "Nothing was changed, because a key already exists. Checked with: $(keys)" ;;
  *) stop "Nothing was changed, because the keys could not be checked. $existing" ;;
esac

replies=$(commands | redis-cli "$@" --no-raw) || stop 'redis-cli failed.'
if printf '%s\n' "$replies" | grep '(error)' >&2; then
  stop 'Redis refused the commands above. XNACK needs Redis 8.8, and XCFGSET 8.6.'
fi
case $replies in
  *'"rebuilt"') echo 'Rebuilt.' ;;
  *) stop 'The transaction got no reply.' ;;
esac
