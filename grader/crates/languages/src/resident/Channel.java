package salto;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** A resident's end of the socket to salto, which is its standard input. */
final class Channel {
    /** In place of an exit status: the request must be carried out afresh. */
    static final int UNSURE = -1;
    /** The same, but a second request may settle it. */
    static final int ASK_AGAIN = -2;

    private final FileInputStream requests = new FileInputStream(FileDescriptor.in);
    private final FileOutputStream replies = new FileOutputStream(FileDescriptor.in);

    /** Reports `status`, and waits for the next request. Returns its arguments. */
    String[] replyAndWait(int status) throws IOException {
        replies.write((status + " 0 0\n").getBytes("US-ASCII"));
        int request = requests.read();
        if (request < 0) Runtime.getRuntime().halt(0);
        if (request == '0') return new String[0];
        File file = new File(".salto-arguments");
        String[] words = new String(read(file), "US-ASCII").split("\0", -1);
        file.delete();
        return Arrays.copyOf(words, words.length - 1);
    }

    static byte[] read(File file) throws IOException {
        try (InputStream stream = new FileInputStream(file)) {
            ByteArrayOutputStream bytes = new ByteArrayOutputStream();
            byte[] block = new byte[8192];
            for (int count; (count = stream.read(block)) > 0; ) bytes.write(block, 0, count);
            return bytes.toByteArray();
        }
    }
}
