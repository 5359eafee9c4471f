import org.objectweb.asm.ClassReader
import org.objectweb.asm.ClassWriter
import org.objectweb.asm.Opcodes
import org.objectweb.asm.tree.ClassNode

private val PLATFORM = Regex("(android|dalvik|javax?|org/(json|w3c|xml|xmlpull))/.*")
private val TYPE = Regex("L([^;]+);")

fun isPlatformType(name: String) = PLATFORM.matches(name)

/** A class without its code, private members and internal types, which R8 would miss. */
fun stub(classFile: ByteArray): ByteArray = with(ClassNode()) {
    ClassReader(classFile).accept(this, ClassReader.SKIP_CODE)
    if (interfaces.retainAll(::isPlatformType)) signature = null
    if (superName != null && !isPlatformType(superName)) {
        superName = "java/lang/Object"
        signature = null
    }
    fields.retainAll { isShown(it.access, it.desc) }
    methods.retainAll { isShown(it.access, it.desc) }
    for (method in methods) {
        if (method.access and (Opcodes.ACC_ABSTRACT or Opcodes.ACC_NATIVE) == 0) {
            method.visitInsn(Opcodes.ACONST_NULL)
            method.visitInsn(Opcodes.ATHROW)
        }
    }
    ClassWriter(ClassWriter.COMPUTE_MAXS).also(::accept).toByteArray()
}

private fun isShown(access: Int, descriptor: String) =
    access and (Opcodes.ACC_PUBLIC or Opcodes.ACC_PROTECTED) != 0 &&
        TYPE.findAll(descriptor).all { isPlatformType(it.groupValues[1]) }
