<!-- The tabs, and pages that start with their description. Other pages have Doxygen's layout. -->
<doxygenlayout version="1.0">
  <navindex>
    <tab type="mainpage" title="Overview"/>
    <tab type="user" url="namespacereel.html" title="C++ namespace"/>
    <tab type="globals" title="C functions and types" intro="These are the functions, types and constants of the C interface."/>
    <tab type="classlist" title="Classes and structs"/>
    <tab type="filelist" title="Headers"/>
  </navindex>
  <class>
    <includes/>
    <detaileddescription title="Description"/>
    <inheritancegraph/>
    <memberdecl>
      <nestedclasses/>
      <publictypes/>
      <publicstaticmethods/>
      <publicmethods/>
      <membergroups/>
      <publicattributes title="Fields"/>
      <publicstaticattributes title="Constants"/>
      <friends/>
    </memberdecl>
    <memberdef>
      <typedefs/>
      <constructors/>
      <functions/>
      <related/>
      <variables/>
    </memberdef>
  </class>
  <file>
    <detaileddescription title="Description"/>
    <memberdecl>
      <functions/>
      <classes title="Classes and structs"/>
      <typedefs/>
      <enums/>
      <variables/>
    </memberdecl>
    <memberdef>
      <functions/>
      <typedefs/>
      <enums/>
      <variables/>
    </memberdef>
  </file>
</doxygenlayout>
