#!/usr/bin/env bash
# The steps of action.yml. Written for bash 3.2, which macOS runners have.
set -euo pipefail

snapref=(node "$GITHUB_ACTION_PATH/dist/snapref.js")

# These win over the config's, for the install and for the run.
if [[ -n ${INPUT_BROWSER_VERSION:-} ]]; then export SNAPREF_BROWSER_VERSION=$INPUT_BROWSER_VERSION; fi
if [[ -n ${INPUT_BROWSER:-} ]]; then export SNAPREF_BROWSER=$INPUT_BROWSER; fi

refuse() {
  echo "::error title=snapref::$1"
  exit 2
}

set_output() {
  case $2 in *[$'\r\n']*) refuse "the value for $1 must be on one line" ;; esac
  echo "$1=$2" >>"$GITHUB_OUTPUT"
}

# Appends each line of $1 that is not blank to `words`, trimmed.
add_lines() {
  local line
  while read -r line; do
    if [[ -n $line ]]; then words+=("$line"); fi
  done <<<"${1//$'\r'/}"
}

# Appends the input args to `words`. xargs splits them as a shell would, and expands nothing.
add_args() {
  local flags
  flags=$(xargs printf '%s\n' <<<"${INPUT_ARGS:-}") || refuse "the input args has a quote that is not closed"
  add_lines "$flags"
}

build() {
  node -e 'const [major, minor] = process.versions.node.split("."); process.exit(major * 100 + +minor >= 2019 ? 0 : 1)' ||
    refuse "snapref needs Node 20.19 or later: add actions/setup-node before this step"
  # The package's prepare script builds it, whatever the job's own npm settings are.
  (cd "$GITHUB_ACTION_PATH" && npm ci --include=dev --ignore-scripts=false --no-audit --no-fund)
  # Only the browsers are cached. The rest of the home folder holds saved logins.
  set_output runtimes "$(node -p 'path.resolve(process.env.SNAPREF_HOME || path.join(os.homedir(), ".snapref/browser"), "runtimes")')"
  set_output cache-key "snapref-browser-$RUNNER_OS-$RUNNER_ARCH-${SNAPREF_BROWSER:+$SNAPREF_BROWSER-}${SNAPREF_BROWSER_VERSION:-$(date -u +%G-week%V)}"
}

install() {
  # Ubuntu 24.04 denies Chrome's sandbox its user namespace. A hosted runner is thrown away after the job, so allow it there.
  local restriction=/proc/sys/kernel/apparmor_restrict_unprivileged_userns
  if [[ ${RUNNER_ENVIRONMENT:-} == github-hosted && -e $restriction && $EUID != 0 ]]; then
    sudo -n sysctl -q -w kernel.apparmor_restrict_unprivileged_userns=0 || true
  fi
  # The flags of the run that decide which browser it needs.
  local words=() choice=(--with-deps --if-missing) word previous=""
  add_args
  for word in ${words[@]+"${words[@]}"}; do
    case $previous in --config | --browser | --runtime) word=$previous=$word ;; esac
    case $word in
      --runtime=external) return 0 ;;
      --config=* | --browser=* | --runtime=* | --headful) choice+=("$word") ;;
    esac
    previous=$word
  done
  "${snapref[@]}" runtime install "${choice[@]}"
}

run() {
  local words=() output=${INPUT_OUTPUT:-snapref-results} shard=${INPUT_SHARD:-}
  set_output results "$(OUTPUT=$output node -p 'path.resolve(process.env.OUTPUT)')"
  if [[ -n ${INPUT_ARTIFACT_NAME:-} ]]; then set_output artifact "$INPUT_ARTIFACT_NAME${shard:+-${shard%%/*}}"; fi

  words+=("--output=$output" --reporter=junit --reporter=html)
  add_args
  if [[ -n ${INPUT_MERGE:-} ]]; then
    # A single downloaded artifact may be unpacked without a folder of its own.
    if [[ -f $INPUT_MERGE/report.json ]]; then words+=(-- "$INPUT_MERGE"); else words+=(-- "$INPUT_MERGE"/*/); fi
    exec "${snapref[@]}" merge "${words[@]}"
  fi
  if [[ -n ${INPUT_BASE_URL:-} ]]; then words+=("--base-url=$INPUT_BASE_URL"); fi
  if [[ -n $shard ]]; then words+=("--shard=$shard"); fi
  words+=(--)
  add_lines "${INPUT_PATHS:-}"
  exec "${snapref[@]}" run "${words[@]}"
}

case ${1:-} in
  build | install | run) "$1" ;;
  *) refuse "usage: action.sh build|install|run" ;;
esac
