import java.util.Arrays;

public class Median {
    public static double median(int[] values) {
        if (values.length == 0) throw new IllegalArgumentException("no values");
        Arrays.sort(values);
        return ((double) values[(values.length - 1) / 2] + values[values.length / 2]) / 2;
    }
}
