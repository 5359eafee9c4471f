// Runs a real .pte on the libraries in the executorch wheel, so that the SDKs can be tested on a
// machine that has neither phone's runtime. Swift calls the C functions, and Kotlin the JNI ones.
// It is not part of any product.

#include <executorch/extension/module/module.h>
#include <executorch/extension/tensor/tensor.h>

#include <algorithm>
#include <memory>
#include <string>
#include <vector>

using executorch::extension::from_blob;
using executorch::extension::Module;
using executorch::extension::TensorPtr;
using executorch::runtime::Error;
using executorch::runtime::EValue;
using executorch::runtime::Result;

namespace {

Result<Module*> load(const std::string& path) {
  auto module = std::make_unique<Module>(path, Module::LoadMode::Mmap);
  if (const auto error = module->load(); error != Error::Ok) return error;
  return module.release();
}

// The outputs are views, which the next call overwrites.
Result<std::vector<EValue>> execute(Module& module, const std::string& method,
                                    const std::vector<TensorPtr>& inputs) {
  std::vector<EValue> values;
  for (const auto& input : inputs) values.emplace_back(*input);
  return module.execute(method, values);
}

// `inputs` and `outputs` each hold all of their tensors, one after another.
Error run(Module& module, const char* method, float* inputs, size_t input_count, float* outputs,
          size_t output_count) {
  const auto meta = module.method_meta(method);
  if (!meta.ok()) return meta.error();

  std::vector<TensorPtr> tensors;
  size_t used = 0;
  for (size_t index = 0; index < meta->num_inputs(); ++index) {
    const auto sizes = meta->input_tensor_meta(index)->sizes();
    tensors.push_back(from_blob(inputs + used, {sizes.begin(), sizes.end()}));
    used += tensors.back()->numel();
  }
  if (used != input_count) return Error::InvalidArgument;

  const auto results = execute(module, method, tensors);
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
  const auto module = load(path);
  return module.ok() ? *module : nullptr;
}

void shim_close(void* module) { delete static_cast<Module*>(module); }

// Returns ExecuTorch's error code, which is 0 for success.
int shim_run(void* module, const char* method, float* inputs, size_t input_count, float* outputs,
             size_t output_count) {
  return static_cast<int>(
      run(*static_cast<Module*>(module), method, inputs, input_count, outputs, output_count));
}

}  // extern "C"

// The native half of the stand-in for org.pytorch.executorch.Module.
#ifdef SHIM_JNI
#include <jni.h>

namespace {

std::string text(JNIEnv* env, jstring string) {
  const char* chars = env->GetStringUTFChars(string, nullptr);
  std::string copy(chars);
  env->ReleaseStringUTFChars(string, chars);
  return copy;
}

// Leaves a Java exception pending unless `error` is Ok.
bool failed(JNIEnv* env, Error error) {
  if (error == Error::Ok) return false;
  const auto message = "ExecuTorch error " + std::to_string(static_cast<int>(error));
  env->ThrowNew(env->FindClass("java/lang/RuntimeException"), message.c_str());
  return true;
}

Module* module_of(jlong handle) { return reinterpret_cast<Module*>(handle); }

}  // namespace

extern "C" {

JNIEXPORT jlong Java_org_pytorch_executorch_Module_open(JNIEnv* env, jobject, jstring path) {
  const auto module = load(text(env, path));
  return failed(env, module.error()) ? 0 : reinterpret_cast<jlong>(*module);
}

JNIEXPORT void Java_org_pytorch_executorch_Module_prepare(JNIEnv* env, jobject, jlong handle,
                                                          jstring method) {
  failed(env, module_of(handle)->load_method(text(env, method)));
}

// Like the Android binding, this takes the caller's word for the shapes, and returns views.
JNIEXPORT jobjectArray Java_org_pytorch_executorch_Module_call(
    JNIEnv* env, jobject, jlong handle, jstring method, jobjectArray buffers, jobjectArray shapes) {
  std::vector<TensorPtr> tensors;
  for (jsize index = 0; index < env->GetArrayLength(buffers); ++index) {
    const auto shape = static_cast<jintArray>(env->GetObjectArrayElement(shapes, index));
    std::vector<executorch::aten::SizesType> sizes(env->GetArrayLength(shape));
    env->GetIntArrayRegion(shape, 0, sizes.size(), sizes.data());
    void* data = env->GetDirectBufferAddress(env->GetObjectArrayElement(buffers, index));
    tensors.push_back(from_blob(data, sizes));
  }

  const auto results = execute(*module_of(handle), text(env, method), tensors);
  if (failed(env, results.error())) return nullptr;

  const auto views =
      env->NewObjectArray(results->size(), env->FindClass("java/nio/ByteBuffer"), nullptr);
  for (size_t index = 0; index < results->size(); ++index) {
    const auto& tensor = results->at(index).toTensor();
    env->SetObjectArrayElement(
        views, index, env->NewDirectByteBuffer(tensor.mutable_data_ptr(), tensor.nbytes()));
  }
  return views;
}

JNIEXPORT void Java_org_pytorch_executorch_Module_free(JNIEnv*, jobject, jlong handle) {
  shim_close(module_of(handle));
}

}  // extern "C"
#endif  // SHIM_JNI
