<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom">
<title>lantern digests</title>
<id>urn:gitbox-digest:lantern</id>
<link href="index.html"/>
<link rel="self" href="feed.xml"/>
<author><name>gitbox-digest</name></author>
<updated>2026-12-17T22:09:00+00:00</updated>
<entry>
<title>lantern: Thursday, 17 December 2026</title>
<id>urn:gitbox-digest:lantern:2026-12-17</id>
<link href="days/2026-12-17.html"/>
<updated>2026-12-17T22:09:00+00:00</updated>
<summary>1 vote open, 1 pull request failing, 1 release announced, 2 merged, 1 new pull request, 1 closed, 4 discussed, replies in 1 thread, 1 ticket resolved.</summary>
<content type="html">&lt;p&gt;1 vote open, 1 pull request failing, 1 release announced, 2 merged, 1 new pull request, 1 closed, 4 discussed, replies in 1 thread, 1 ticket resolved.&lt;/p&gt;
&lt;ul&gt;
&lt;li&gt;Vote: &lt;a href=&#34;threads/dev.lantern.apache.org/1a99cbcaadfd2ae4.html&#34;&gt;Require Java 21 from Lantern 4.0&lt;/a&gt; &lt;/li&gt;
&lt;li&gt;Release: &lt;a href=&#34;threads/dev.lantern.apache.org/5dca70696ae1fc25.html&#34;&gt;Apache Lantern 3.2.0 released&lt;/a&gt; &lt;/li&gt;
&lt;li&gt;Release: &lt;a href=&#34;days/2026-12-17.html&#34;&gt;v3.2.0: Apache Lantern 3.2.0&lt;/a&gt; lantern&lt;/li&gt;
&lt;li&gt;Merged: &lt;a href=&#34;items/apache/lantern/1489.html&#34;&gt;Signal idle after an inline merge with deferred deletes&lt;/a&gt; lantern#1489&lt;/li&gt;
&lt;li&gt;Merged: &lt;a href=&#34;items/apache/lantern-site/212.html&#34;&gt;Add 3.2.0 to the downloads page&lt;/a&gt; lantern-site#212&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1493.html&#34;&gt;Use the facet shortcut only on segments without deletions&lt;/a&gt; lantern#1493&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1482.html&#34;&gt;Verify segment checksums before a merge&lt;/a&gt; lantern#1482&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1490.html&#34;&gt;Support searching by distance from a point&lt;/a&gt; lantern#1490&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1491.html&#34;&gt;Should 4.0 require Java 25?&lt;/a&gt; lantern#1491&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1492.html&#34;&gt;Skip postings blocks that cannot reach the top k&lt;/a&gt; lantern#1492&lt;/li&gt;
&lt;li&gt;Closed: &lt;a href=&#34;items/apache/lantern/1481.html&#34;&gt;ConcurrentMergeTest hangs on Windows&lt;/a&gt; lantern#1481&lt;/li&gt;
&lt;li&gt;Thread: &lt;a href=&#34;threads/dev.lantern.apache.org/d661c2d53f756dc3.html&#34;&gt;[I] Support searching by distance from a point [lantern]&lt;/a&gt; &lt;/li&gt;
&lt;li&gt;Resolved: &lt;a href=&#34;tickets/LANTERN-412.html&#34;&gt;Index cannot be opened after the disk fills up during a commit&lt;/a&gt; LANTERN-412&lt;/li&gt;
&lt;/ul&gt;
</content>
</entry>
<entry>
<title>lantern: Wednesday, 16 December 2026</title>
<id>urn:gitbox-digest:lantern:2026-12-16</id>
<link href="days/2026-12-16.html"/>
<updated>2026-12-16T17:15:07+00:00</updated>
<summary>1 vote open, 2 workflows failing, 5 merged, 7 new pull requests, 2 new issues, 1 new discussion, 1 closed, 2 discussed, replies in 1 thread, 1 ticket discussed.</summary>
<content type="html">&lt;p&gt;1 vote open, 2 workflows failing, 5 merged, 7 new pull requests, 2 new issues, 1 new discussion, 1 closed, 2 discussed, replies in 1 thread, 1 ticket discussed.&lt;/p&gt;
&lt;ul&gt;
&lt;li&gt;Vote: &lt;a href=&#34;threads/dev.lantern.apache.org/1a99cbcaadfd2ae4.html&#34;&gt;Require Java 21 from Lantern 4.0&lt;/a&gt; &lt;/li&gt;
&lt;li&gt;Failing: &lt;a href=&#34;days/2026-12-16.html&#34;&gt;Lantern-nightly&lt;/a&gt; &lt;/li&gt;
&lt;li&gt;Failing: &lt;a href=&#34;days/2026-12-16.html&#34;&gt;CI on main&lt;/a&gt; lantern&lt;/li&gt;
&lt;li&gt;Merged: &lt;a href=&#34;items/apache/lantern/1459.html&#34;&gt;Reject negative boosts in the query parser&lt;/a&gt; lantern#1459&lt;/li&gt;
&lt;li&gt;Merged: &lt;a href=&#34;items/apache/lantern/1468.html&#34;&gt;Highlight matches in multi-valued fields&lt;/a&gt; lantern#1468&lt;/li&gt;
&lt;li&gt;Merged: &lt;a href=&#34;items/apache/lantern/1472.html&#34;&gt;Fix off-by-one in phrase slop at field boundaries&lt;/a&gt; lantern#1472&lt;/li&gt;
&lt;li&gt;Merged: &lt;a href=&#34;items/apache/lantern/1483.html&#34;&gt;Fix broken Javadoc links in the query package&lt;/a&gt; lantern#1483&lt;/li&gt;
&lt;li&gt;Merged: &lt;a href=&#34;items/apache/lantern/1474.html&#34;&gt;Add a Finnish compound-word token filter&lt;/a&gt; lantern#1474&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1489.html&#34;&gt;Signal idle after an inline merge with deferred deletes&lt;/a&gt; lantern#1489&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1492.html&#34;&gt;Skip postings blocks that cannot reach the top k&lt;/a&gt; lantern#1492&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern-site/212.html&#34;&gt;Add 3.2.0 to the downloads page&lt;/a&gt; lantern-site#212&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1471.html&#34;&gt;Memory-map segment files by default&lt;/a&gt; lantern#1471&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1482.html&#34;&gt;Verify segment checksums before a merge&lt;/a&gt; lantern#1482&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1488.html&#34;&gt;Facet counts include deleted documents until the next merge&lt;/a&gt; lantern#1488&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1491.html&#34;&gt;Should 4.0 require Java 25?&lt;/a&gt; lantern#1491&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1490.html&#34;&gt;Support searching by distance from a point&lt;/a&gt; lantern#1490&lt;/li&gt;
&lt;li&gt;Closed: &lt;a href=&#34;items/apache/lantern/1470.html&#34;&gt;Phrase query with slop matches across two values of a field&lt;/a&gt; lantern#1470&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1484.html&#34;&gt;Bump org.example.json:reader from 2.18.1 to 2.18.2&lt;/a&gt; lantern#1484&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1485.html&#34;&gt;Bump org.example.text:unicode-tables from 76.1 to 77.1&lt;/a&gt; lantern#1485&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1486.html&#34;&gt;Bump org.example.test:assertions from 3.26.3 to 3.27.0&lt;/a&gt; lantern#1486&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1487.html&#34;&gt;Bump actions/setup-java from 5 to 6&lt;/a&gt; lantern#1487&lt;/li&gt;
&lt;li&gt;Thread: &lt;a href=&#34;threads/dev.lantern.apache.org/3817a3980f5d1dac.html&#34;&gt;[DISCUSS] How long should we support the 2.x index format?&lt;/a&gt; &lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;tickets/LANTERN-412.html&#34;&gt;Index cannot be opened after the disk fills up during a commit&lt;/a&gt; LANTERN-412&lt;/li&gt;
&lt;/ul&gt;
</content>
</entry>
<entry>
<title>lantern: Tuesday, 15 December 2026</title>
<id>urn:gitbox-digest:lantern:2026-12-15</id>
<link href="days/2026-12-15.html"/>
<updated>2026-12-15T17:21:00+00:00</updated>
<summary>1 vote open, 2 workflows failing, 2 merged, 4 new pull requests, 1 new issue, 2 discussed, replies in 1 thread, 1 new ticket.</summary>
<content type="html">&lt;p&gt;1 vote open, 2 workflows failing, 2 merged, 4 new pull requests, 1 new issue, 2 discussed, replies in 1 thread, 1 new ticket.&lt;/p&gt;
&lt;ul&gt;
&lt;li&gt;Vote: &lt;a href=&#34;threads/dev.lantern.apache.org/1a99cbcaadfd2ae4.html&#34;&gt;Require Java 21 from Lantern 4.0&lt;/a&gt; &lt;/li&gt;
&lt;li&gt;Failing: &lt;a href=&#34;days/2026-12-15.html&#34;&gt;CI on main&lt;/a&gt; lantern&lt;/li&gt;
&lt;li&gt;Failing: &lt;a href=&#34;days/2026-12-15.html&#34;&gt;Javadoc on main&lt;/a&gt; lantern&lt;/li&gt;
&lt;li&gt;Merged: &lt;a href=&#34;items/apache/lantern/1476.html&#34;&gt;Run small merges on the indexing thread&lt;/a&gt; lantern#1476&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1482.html&#34;&gt;Verify segment checksums before a merge&lt;/a&gt; lantern#1482&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1483.html&#34;&gt;Fix broken Javadoc links in the query package&lt;/a&gt; lantern#1483&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1471.html&#34;&gt;Memory-map segment files by default&lt;/a&gt; lantern#1471&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1474.html&#34;&gt;Add a Finnish compound-word token filter&lt;/a&gt; lantern#1474&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1481.html&#34;&gt;ConcurrentMergeTest hangs on Windows&lt;/a&gt; lantern#1481&lt;/li&gt;
&lt;li&gt;Merged: &lt;a href=&#34;items/apache/lantern/1480.html&#34;&gt;Bump org.example.bench:harness from 1.37 to 1.38&lt;/a&gt; lantern#1480&lt;/li&gt;
&lt;li&gt;Thread: &lt;a href=&#34;threads/dev.lantern.apache.org/3817a3980f5d1dac.html&#34;&gt;[DISCUSS] How long should we support the 2.x index format?&lt;/a&gt; &lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;tickets/LANTERN-412.html&#34;&gt;Index cannot be opened after the disk fills up during a commit&lt;/a&gt; LANTERN-412&lt;/li&gt;
&lt;/ul&gt;
</content>
</entry>
<entry>
<title>lantern: Monday, 14 December 2026</title>
<id>urn:gitbox-digest:lantern:2026-12-14</id>
<link href="days/2026-12-14.html"/>
<updated>2026-12-14T17:05:42+00:00</updated>
<summary>1 vote passed, 1 merged, 3 new pull requests, 2 new issues, 1 closed, 1 discussed, 1 new thread.</summary>
<content type="html">&lt;p&gt;1 vote passed, 1 merged, 3 new pull requests, 2 new issues, 1 closed, 1 discussed, 1 new thread.&lt;/p&gt;
&lt;ul&gt;
&lt;li&gt;Passed: &lt;a href=&#34;threads/dev.lantern.apache.org/7139f12e900333df.html&#34;&gt;Release Apache Lantern 3.2.0 (RC2)&lt;/a&gt; &lt;/li&gt;
&lt;li&gt;Merged: &lt;a href=&#34;items/apache/lantern/1467.html&#34;&gt;Document the merge policy settings&lt;/a&gt; lantern#1467&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1471.html&#34;&gt;Memory-map segment files by default&lt;/a&gt; lantern#1471&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1472.html&#34;&gt;Fix off-by-one in phrase slop at field boundaries&lt;/a&gt; lantern#1472&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1474.html&#34;&gt;Add a Finnish compound-word token filter&lt;/a&gt; lantern#1474&lt;/li&gt;
&lt;li&gt;PR: &lt;a href=&#34;items/apache/lantern/1468.html&#34;&gt;Highlight matches in multi-valued fields&lt;/a&gt; lantern#1468&lt;/li&gt;
&lt;li&gt;Open: &lt;a href=&#34;items/apache/lantern/1470.html&#34;&gt;Phrase query with slop matches across two values of a field&lt;/a&gt; lantern#1470&lt;/li&gt;
&lt;li&gt;Closed: &lt;a href=&#34;items/apache/lantern/1473.html&#34;&gt;How do I sort by a field that some documents lack?&lt;/a&gt; lantern#1473&lt;/li&gt;
&lt;li&gt;New: &lt;a href=&#34;threads/dev.lantern.apache.org/3817a3980f5d1dac.html&#34;&gt;[DISCUSS] How long should we support the 2.x index format?&lt;/a&gt; &lt;/li&gt;
&lt;/ul&gt;
</content>
</entry>
</feed>
<!-- written by gitbox-digest -->
