#!/bin/bash
# Run a command as an ordinary user, beside a real two-node SLURM with accounting:
#   with-cluster.sh COMMAND...
# It lives in its own network, mount and process namespaces. So it reaches only loopback, leaves
# the machine's /etc and /tmp alone, and stops when the command does. Needs root.
# With ACCOUNTING=no, the cluster has no accounting.
set -euo pipefail
if [ $$ != 1 ]; then
  exec unshare --net --mount --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi

ip link set lo up
ip addr add 127.0.0.2/8 dev lo # with one address only, the daemons cannot resolve it

# The user must reach the checkout and its Python, which may lie in root's home. Here alone, the
# folders in the way are covered by empty ones that hold only those two.
checkout=$(realpath "$(dirname "$0")/../..")
python=$("$checkout/.venv/bin/python" -c 'import os, sys; print(os.path.realpath(sys.base_prefix))')
exec {checkout_handle}<"$checkout" {python_handle}<"$python"
mount -t tmpfs -o mode=1777 tmpfs /tmp
uncover() { # FOLDER HANDLE
  local above=
  IFS=/ read -ra parts <<<"$(dirname "${1#/}")"
  for part in "${parts[@]}"; do
    above+=/$part
    if [ -d "$above" ] && [ -z "$(find "$above" -maxdepth 0 -perm -o+x)" ]; then
      mount -t tmpfs -o mode=755 tmpfs "$above"
    fi
  done
  mkdir -p "$1"
  mount --no-canonicalize --bind "/proc/$$/fd/$2" "$1"
}
umask 022
uncover "$python" $python_handle
uncover "$checkout" $checkout_handle
exec {checkout_handle}<&- {python_handle}<&-
cd "$checkout"

user=tester
id=61000
install -d -o $id -g $id /tmp/home
for table in passwd group; do cp /etc/$table /tmp/$table; done
echo "$user:x:$id:$id::/tmp/home:/bin/bash" >>/tmp/passwd
echo "$user:x:$id:" >>/tmp/group
for table in passwd group; do mount --bind /tmp/$table /etc/$table; done

# Snakemake drops SLURM_CONF before its inner srun, so the configuration must be in the usual place.
state=/etc/slurm
mount -t tmpfs -o mode=755 tmpfs $state
mkdir $state/{saved,spool}
host=$(hostname -s)

cat > $state/slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$host(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$state/munge.sock
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
StateSaveLocation=$state/saved
SlurmdSpoolDir=$state/spool/%n
SlurmctldPidFile=$state/slurmctld.pid
SlurmdPidFile=$state/slurmd-%n.pid
SlurmctldLogFile=$state/slurmctld.log
SlurmdLogFile=$state/slurmd-%n.log
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
MailProg=/bin/true
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
DefMemPerCPU=500
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
ReturnToService=2
KillWait=5
MinJobAge=3600
PreemptType=preempt/partition_prio
PreemptMode=CANCEL
NodeName=n1 NodeHostname=$host NodeAddr=127.0.0.1 Port=17001 CPUs=2 RealMemory=8000
NodeName=n2 NodeHostname=$host NodeAddr=127.0.0.1 Port=17002 CPUs=2 RealMemory=8000
PartitionName=debug Nodes=n1,n2 Default=YES
PartitionName=hidden Nodes=n1,n2 Hidden=YES
PartitionName=short Nodes=n1,n2 MaxTime=3
PartitionName=urgent Nodes=n1,n2 PriorityTier=2 PreemptMode=OFF
CONF

mungekey --create --keyfile $state/munge.key
munged --key-file=$state/munge.key --socket=$state/munge.sock --pid-file=$state/munged.pid \
  --log-file=$state/munged.log --seed-file=$state/munge.seed

retry() {
  for _ in $(seq 150); do
    if "$@" >/dev/null 2>&1; then return; fi
    sleep 0.2
  done
  cat $state/*.log >&2
  exit 1
}

start_accounting() {
  local database=(--no-defaults --user=root --datadir=$state/database --skip-name-resolve)
  mariadb-install-db "${database[@]}" --skip-test-db >$state/database.log 2>&1
  mariadbd "${database[@]}" --socket=$state/database.sock --pid-file=$state/database.pid \
    --bind-address=127.0.0.1 --port=13306 >>$state/database.log 2>&1 &
  retry mariadb --no-defaults --socket=$state/database.sock --execute \
    "create user slurm@'127.0.0.1'; grant all on slurm_acct_db.* to slurm@'127.0.0.1'"

  install -m 600 /dev/stdin $state/slurmdbd.conf <<CONF
AuthType=auth/munge
AuthInfo=socket=$state/munge.sock
DbdHost=localhost
DbdAddr=127.0.0.1
SlurmUser=root
PidFile=$state/slurmdbd.pid
LogFile=$state/slurmdbd.log
StorageType=accounting_storage/mysql
StorageHost=127.0.0.1
StoragePort=13306
StorageUser=slurm
CONF
  cat >>$state/slurm.conf <<CONF
AccountingStorageType=accounting_storage/slurmdbd
AccountingStorageHost=127.0.0.1
AccountingStoragePass=$state/munge.sock
AccountingStorageEnforce=associations,limits
CONF
  slurmdbd
  retry sacctmgr --immediate add cluster test
  retry sacctmgr --immediate add account lab,one-job,one-minute
  retry sacctmgr --immediate add user $user account=lab
  retry sacctmgr --immediate add user $user account=one-job MaxSubmitJobs=1
  retry sacctmgr --immediate add user $user account=one-minute MaxWall=1
}

both_nodes_are_idle() {
  [ "$(sinfo --noheader --partition debug --states idle --format %D)" = 2 ]
}

if [ "${ACCOUNTING:-yes}" != no ]; then start_accounting; fi
slurmctld
slurmd -N n1
slurmd -N n2
retry both_nodes_are_idle
setpriv --reuid=$id --regid=$id --clear-groups \
  env -i PATH=/usr/local/bin:/usr/bin:/bin LANG=C.UTF-8 HOME=/tmp/home USER=$user \
  ACCOUNTING="${ACCOUNTING:-yes}" PYTEST_ADDOPTS="-p no:cacheprovider" "$@"
