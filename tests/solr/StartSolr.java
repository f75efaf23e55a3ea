import java.nio.file.Path;
import org.apache.solr.client.solrj.request.CollectionAdminRequest;
import org.apache.solr.cloud.MiniSolrCloudCluster;
import org.apache.solr.embedded.JettyConfig;
import org.apache.solr.embedded.JettySolrRunner;

/** Serves the cores under args[0] on loopback, and a two-shard collection from args[1]. Ends with its input. */
public class StartSolr {
  public static void main(String[] args) throws Exception {
    if (args.length == 1) {
      JettySolrRunner solr = new JettySolrRunner(args[0], JettyConfig.builder().build());
      solr.start();
      System.out.println("READY " + solr.getBaseUrl());
    } else {
      MiniSolrCloudCluster cloud = new MiniSolrCloudCluster(1, Path.of(args[0]), JettyConfig.builder().build());
      cloud.uploadConfigSet(Path.of(args[1]), "conf");
      CollectionAdminRequest.createCollection("cloud", "conf", 2, 1).process(cloud.getSolrClient());
      cloud.waitForActiveCollection("cloud", 2, 2);
      System.out.println("READY " + cloud.getJettySolrRunner(0).getBaseUrl());
    }
    System.in.read();
    Runtime.getRuntime().halt(0);
  }
}
