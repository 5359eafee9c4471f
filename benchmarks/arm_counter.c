// A qemu plugin. Each time the guest calls getppid, it prints how many instructions have run.
//
// Debian 12 has no header for plugins, so this declares what it needs of qemu 7.2's interface.

#include <stdint.h>
#include <stdio.h>

enum { kGetppid = 173, kReadsNoRegisters = 0 };
int qemu_plugin_version = 1;

size_t qemu_plugin_tb_n_insns(const void* block);
void qemu_plugin_register_vcpu_tb_trans_cb(uint64_t plugin, void (*)(uint64_t, void*));
void qemu_plugin_register_vcpu_tb_exec_cb(void* block, void (*)(unsigned, void*), int, void*);
void qemu_plugin_register_vcpu_syscall_cb(uint64_t plugin, void (*)(uint64_t, unsigned, int64_t));

static size_t executed;

static void on_execution(unsigned cpu, void* length) { executed += (size_t)length; }

static void on_translation(uint64_t plugin, void* block) {
  void* length = (void*)qemu_plugin_tb_n_insns(block);
  qemu_plugin_register_vcpu_tb_exec_cb(block, on_execution, kReadsNoRegisters, length);
}

static void on_system_call(uint64_t plugin, unsigned cpu, int64_t number) {
  if (number == kGetppid) fprintf(stderr, "executed %zu\n", executed);
}

int qemu_plugin_install(uint64_t plugin, const void* info, int count, char** arguments) {
  qemu_plugin_register_vcpu_tb_trans_cb(plugin, on_translation);
  qemu_plugin_register_vcpu_syscall_cb(plugin, on_system_call);
  return 0;
}
