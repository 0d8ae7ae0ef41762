<xsl:stylesheet version="1.0" xmlns:xsl="http://www.w3.org/1999/XSL/Transform">
  <xsl:output method="xml" omit-xml-declaration="yes" indent="no"/>
  <xsl:template match="/Batch">
    <Items><xsl:apply-templates select="Line"/></Items>
  </xsl:template>
  <xsl:template match="Line">
    <Item sku="{Sku}"><xsl:value-of select="Qty"/></Item>
  </xsl:template>
</xsl:stylesheet>
