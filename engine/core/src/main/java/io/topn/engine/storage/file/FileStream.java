package io.topn.engine.storage.file;

import java.io.IOException;
import java.io.OutputStream;

/** Writes a file from its start. Closing the file is left to its owner. */
public final class FileStream extends OutputStream {
    private final Folder.Output file;
    private long position;

    public FileStream(Folder.Output file) {
        this.file = file;
    }

    @Override
    public void write(int value) throws IOException {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int from, int length) throws IOException {
        file.write(position, bytes, from, length);
        position += length;
    }
}
