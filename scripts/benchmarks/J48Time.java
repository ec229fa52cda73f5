import java.io.FileReader;
import java.lang.management.ManagementFactory;
import weka.classifiers.trees.J48;
import weka.core.Instances;

/** For each ARFF file, prints J48's best CPU time once the JVM is warm, and the size of its tree. */
public class J48Time {
  public static void main(String[] paths) throws Exception {
    var clock = ManagementFactory.getThreadMXBean();
    for (String path : paths) {
      var rows = new Instances(new FileReader(path));
      rows.setClassIndex(rows.numAttributes() - 1);
      long best = Long.MAX_VALUE, spent = 0;
      var tree = new J48();
      for (int round = 0; round < 3 || spent < 1_000_000_000L; round++) {
        long start = clock.getCurrentThreadCpuTime();
        tree.buildClassifier(rows);
        long took = clock.getCurrentThreadCpuTime() - start;
        best = Math.min(best, took);
        spent += took;
      }
      System.out.println(best / 1e9 + " " + (int) tree.measureTreeSize());
    }
  }
}
