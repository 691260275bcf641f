#!/bin/sh
# Rebuilds a pelscope playground's keys on @SERVER@, in one transaction.
# Arguments are passed to redis-cli:  sh this-file -h HOST -p PORT
# It writes all the keys listed below, or none. It stops at the start if one of them exists.
set -eu

# The quotes around END keep the shell from reading anything in these two blocks.
keys() {
  cat <<'END'
@KEYS@
END
}

commands() {
  cat <<'END'
@COMMANDS@
END
}

stop() {
  printf '%s\n' "$@" >&2
  exit 1
}

# redis-cli carries on after a failed AUTH, SELECT or MULTI, and after a lost connection.
# So it gets one command at a time, and the next only if the reply was the expected one.
connect() {
  rm -f "$folder/in" "$folder/out"
  mkfifo "$folder/in" "$folder/out"
  "${REDIS_CLI:-redis-cli}" --no-auth-warning "$@" --no-raw <"$folder/in" >"$folder/out" 2>&1 &
  exec 3>"$folder/in" 4<"$folder/out"
}

ask() {
  printf '%s\n' "$1" >&3 2>/dev/null || :
  while IFS= read -r reply <&4; do
    # After a slow reply, redis-cli prints the time that it took.
    case $reply in '' | '('[0-9]*'s)') ;; *) return ;; esac
  done
  reply='redis-cli ended without a reply.'
}

expect() {
  [ "$reply" != "$1" ] || return 0
  case $reply in
    *'unknown command'*) reply="${reply%%, with args*}. This script is for @SERVER@." ;;
    *'(error) MOVED '*) reply="$reply. Run this script on that node, or add -c." ;;
    *'(error) CROSSSLOT '*) reply="$reply. One transaction cannot write them all." ;;
  esac
  stop "Nothing was changed. ${reply#'(error) '}"
}

folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
trap '' PIPE

# With -c, redis-cli would leave the transaction to follow a redirect. So this script follows it.
follows=no
for argument; do
  shift
  if [ "$argument" = -c ]; then follows=yes; else set -- "$@" "$argument"; fi
done
connect "$@"
ask "WATCH $(keys)"
case $follows$reply in
  'yes(error) MOVED '*)
    node=${reply##* }
    set -- "$@" -p "${node##*:}"
    [ -z "${node%:*}" ] || set -- "$@" -h "${node%:*}"
    exec 3>&- 4<&-
    connect "$@"
    ask "WATCH $(keys)"
    ;;
esac
expect OK

ask "EXISTS $(keys)"
case $reply in
  '(integer) '[1-9]*) stop "Nothing was changed, because a key already exists. The keys are: $(keys)" ;;
esac
expect '(integer) 0'

ask MULTI
expect OK
commands | while IFS= read -r command; do
  ask "$command"
  expect QUEUED
done || exit 1

ask EXEC
case $reply in
  '(nil)') stop 'Nothing was changed, because another client has just written one of the keys.' ;;
  '1) '* | *' 1) '*) ;;
  '(error) '*) expect OK ;;
  *) stop "EXEC got no reply, so the server has either all of the keys or none. $reply" ;;
esac

# Redis does not undo a transaction in which a command fails.
exec 3>&-
failure=$({ printf '%s\n' "$reply" && cat <&4; } | sed -n 's/^ *[0-9]*) (error) //p' | sed -n 1p)
if [ -n "$failure" ]; then
  connect "$@"
  ask "EXISTS $(keys)"
  case $reply in '(integer) '*) ask "DEL $(keys)" ;; esac
  case $reply in '(integer) '*) stop "A command failed, so the keys were deleted again. $failure" ;; esac
  stop "A command failed, and the keys are incomplete. $failure" "Delete them yourself: $(keys)"
fi
echo 'Rebuilt.'
