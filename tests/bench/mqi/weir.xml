<weir>
  <queue name="FLOW"/>
  <queue name="SHALLOW"/>
  <queue name="DEEP"/>
  <queue name="CLEAR"/>
  <queue name="BLOCKED"/>
</weir>
