package edgecase

import edgecase.executorch.checkCpu
import kotlin.test.Test
import kotlin.test.assertContains
import kotlin.test.assertFailsWith

class CpuTest {
    private val armv80 = "Features\t: fp asimd evtstrm aes pmull sha1 sha2 crc32 cpuid"
    private val armv82 = "Features\t: fp asimd aes crc32 atomics fphp asimdhp cpuid asimddp"

    @Test
    fun `ExecuTorch refuses only a processor with a core that lacks atomics`() {
        checkCpu(listOf("processor\t: 0", armv82, "", "processor\t: 1", armv82))
        checkCpu(listOf("processor\t: 0", "flags\t\t: fpu sse2 avx2"))
        for (cores in listOf(listOf(armv80), listOf(armv82, armv80))) {
            assertContains(assertFailsWith<EngineUnavailable> { checkCpu(cores) }.message, "ONNX")
        }
    }
}
