// Runs one method of a .pte on one thread, with its inputs on standard input and its outputs on
// standard output.
//
//     arm_runner MODEL METHOD INPUT_COUNT OUTPUT_COUNT RUNS

#include <executorch/extension/threadpool/threadpool_guard.h>
#include <unistd.h>

#include <cstdio>
#include <string>

#include "../tests/shim/shim.cpp"

int main(int, char** arguments) {
  const executorch::extension::threadpool::NoThreadPoolGuard one_thread;
  std::vector<float> inputs(std::stoul(arguments[3])), outputs(std::stoul(arguments[4]));
  void* module = shim_open(arguments[1]);
  if (!module || std::fread(inputs.data(), sizeof(float), inputs.size(), stdin) != inputs.size()) {
    return 1;
  }
  for (int runs = std::stoi(arguments[5]); runs > 0; --runs) {
    const int error = shim_run(module, arguments[2], inputs.data(), inputs.size(), outputs.data(),
                               outputs.size());
    if (error != 0) return error;
    getppid();  // A mark for arm_counter.c.
  }
  std::fwrite(outputs.data(), sizeof(float), outputs.size(), stdout);
}
