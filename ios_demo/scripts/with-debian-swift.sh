#!/usr/bin/env bash
# Run a command with Debian 13's Swift, on a Debian or Ubuntu machine that has none.
#
#     with-debian-swift.sh CACHE [--read FOLDER | --write FOLDER]... -- COMMAND...
#
# Debian 12 has no Swift 6, so the first run installs a small Debian 13 under CACHE. The command
# runs in it, and sees each FOLDER at its usual path. Every mount is made in a private namespace:
# it ends with the command, and no other process can reach a FOLDER by way of CACHE.
set -euo pipefail

root=$1/debian-13
packages=(swiftlang swiftlang-dev g++ git libturbojpeg0)
shift

refuse() {
  echo "There is no swift on PATH, and it cannot be installed here: $1." >&2
  echo "Install Swift 6 (with Xcode 16 or later, or from swift.org) and run this again." >&2
  exit 1
}

# Runs in the private namespace.
mount_and_run() {
  local root=$1
  shift
  mount -t proc proc "$root/proc"
  mount --rbind /dev "$root/dev"
  while [[ $1 != -- ]]; do
    mkdir -p "$root$2"
    mount --bind "$2" "$root$2"
    if [[ $1 == --read ]]; then mount -o remount,bind,ro "$root$2"; fi
    shift 2
  done
  shift
  exec chroot "$root" env -i HOME=/root LANG=C.UTF-8 DEBIAN_FRONTEND=noninteractive \
    PATH=/usr/bin:/usr/sbin:/usr/libexec/swift/bin "$@"
}

isolated() { unshare --mount --propagation private "$@"; }

enter() { isolated bash -euc "$(declare -f mount_and_run)"'; mount_and_run "$@"' bash "$root" "$@"; }

install_debian() {
  rm -rf --one-file-system "$root" # What an interrupted run left.
  apt-get update
  apt-get install -y --no-install-recommends debootstrap
  isolated debootstrap --variant=minbase trixie "$root"
  echo force-unsafe-io >"$root/etc/dpkg/dpkg.cfg.d/no-sync"
}

install_packages() {
  enter -- apt-get update
  enter -- apt-get install -y --no-install-recommends "${packages[@]}"
  enter -- apt-get clean
  echo "${packages[*]}" >"$root/.installed"
}

command -v apt-get >/dev/null || refuse "this machine has no apt"
((EUID == 0)) || refuse "that needs root"
isolated true || refuse "this machine does not allow a private mount namespace"

mkdir -p "$(dirname "$root")"
(
  flock 9
  if ! cmp -s "$root/.installed" <<<"${packages[*]}"; then
    echo "Installing Swift into $root (3 GB, once). The log is $root.log."
    { [[ -e $root/.installed ]] || install_debian; install_packages; } >"$root.log"
  fi
) 9>"$root.lock"

enter "$@"
