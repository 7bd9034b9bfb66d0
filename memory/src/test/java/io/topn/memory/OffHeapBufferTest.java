package io.topn.memory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class OffHeapBufferTest {
    @Test
    void aClosedBlockIsReusedOnceAndItsOldOwnerCannotReachIt() {
        OffHeapBuffer first = new OffHeapBuffer(1 << 12);
        first.write(100, new byte[] {42}, 0, 1);
        first.close();
        first.close();
        try (OffHeapBuffer second = new OffHeapBuffer(1 << 12);
                OffHeapBuffer third = new OffHeapBuffer(1 << 12)) {
            third.write(100, new byte[] {7}, 0, 1);
            assertThat(second.readByte(100)).isEqualTo((byte) 42);
            assertThatThrownBy(() -> first.readByte(100)).isInstanceOf(IndexOutOfBoundsException.class);
        }
    }
}
