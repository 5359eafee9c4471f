// The native half of the stand-in for org.pytorch.executorch.Module.

#include <executorch/extension/module/module.h>
#include <executorch/extension/tensor/tensor.h>
#include <jni.h>

#include <string>
#include <vector>

using executorch::extension::Module;
using executorch::runtime::Error;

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

Module* module(jlong handle) { return reinterpret_cast<Module*>(handle); }

}  // namespace

extern "C" {

JNIEXPORT jlong Java_org_pytorch_executorch_Module_open(JNIEnv* env, jobject, jstring path) {
  auto opened = std::make_unique<Module>(text(env, path), Module::LoadMode::Mmap);
  return failed(env, opened->load()) ? 0 : reinterpret_cast<jlong>(opened.release());
}

JNIEXPORT void Java_org_pytorch_executorch_Module_prepare(
    JNIEnv* env, jobject, jlong handle, jstring method) {
  failed(env, module(handle)->load_method(text(env, method)));
}

// Like the Android binding, this returns views that the next call overwrites.
JNIEXPORT jobjectArray Java_org_pytorch_executorch_Module_call(
    JNIEnv* env, jobject, jlong handle, jstring method, jobjectArray buffers, jobjectArray shapes) {
  std::vector<executorch::extension::TensorPtr> tensors;
  std::vector<executorch::runtime::EValue> inputs;
  for (jsize i = 0; i < env->GetArrayLength(buffers); ++i) {
    auto shape = static_cast<jintArray>(env->GetObjectArrayElement(shapes, i));
    std::vector<executorch::aten::SizesType> sizes(env->GetArrayLength(shape));
    env->GetIntArrayRegion(shape, 0, sizes.size(), sizes.data());
    void* data = env->GetDirectBufferAddress(env->GetObjectArrayElement(buffers, i));
    tensors.push_back(executorch::extension::from_blob(data, sizes));
    inputs.emplace_back(*tensors.back());
  }
  const auto result = module(handle)->execute(text(env, method), inputs);
  if (failed(env, result.error())) return nullptr;
  auto views = env->NewObjectArray(result->size(), env->FindClass("java/nio/ByteBuffer"), nullptr);
  for (size_t i = 0; i < result->size(); ++i) {
    const auto& tensor = result->at(i).toTensor();
    env->SetObjectArrayElement(
        views, i, env->NewDirectByteBuffer(tensor.mutable_data_ptr(), tensor.nbytes()));
  }
  return views;
}

JNIEXPORT void Java_org_pytorch_executorch_Module_free(JNIEnv*, jobject, jlong handle) {
  delete module(handle);
}

}  // extern "C"
