// A C interface to the libraries in the executorch wheel, so that the tests can run a real .pte on
// a machine that has no Apple runtime. It is not part of any product.

#include <executorch/extension/module/module.h>
#include <executorch/extension/tensor/tensor.h>

#include <algorithm>
#include <memory>
#include <vector>

using executorch::extension::from_blob;
using executorch::extension::Module;
using executorch::extension::TensorPtr;
using executorch::runtime::Error;
using executorch::runtime::EValue;

namespace {

// `inputs` and `outputs` each hold all of their tensors, one after another.
Error run(Module& module, const char* method, float* inputs, size_t input_count, float* outputs,
          size_t output_count) {
  const auto meta = module.method_meta(method);
  if (!meta.ok()) return meta.error();

  std::vector<TensorPtr> tensors;
  std::vector<EValue> values;
  size_t used = 0;
  for (size_t index = 0; index < meta->num_inputs(); ++index) {
    const auto sizes = meta->input_tensor_meta(index)->sizes();
    tensors.push_back(from_blob(inputs + used, {sizes.begin(), sizes.end()}));
    values.emplace_back(*tensors.back());
    used += tensors.back()->numel();
  }
  if (used != input_count) return Error::InvalidArgument;

  const auto results = module.execute(method, values);
  if (!results.ok()) return results.error();

  used = 0;
  for (const auto& result : *results) {
    const auto& tensor = result.toTensor();
    if (used + tensor.numel() > output_count) return Error::InvalidArgument;
    std::copy_n(tensor.const_data_ptr<float>(), tensor.numel(), outputs + used);
    used += tensor.numel();
  }
  return used == output_count ? Error::Ok : Error::InvalidArgument;
}

}  // namespace

extern "C" {

void* shim_open(const char* path) {
  auto module = std::make_unique<Module>(path, Module::LoadMode::Mmap);
  return module->load() == Error::Ok ? module.release() : nullptr;
}

void shim_close(void* module) { delete static_cast<Module*>(module); }

// Returns ExecuTorch's error code, which is 0 for success.
int shim_run(void* module, const char* method, float* inputs, size_t input_count, float* outputs,
             size_t output_count) {
  return static_cast<int>(
      run(*static_cast<Module*>(module), method, inputs, input_count, outputs, output_count));
}
}
