<?xml version="1.0" ?>
<!-- The model of kmcos.ini. -->
<kmc version="(0, 3)">
  <meta model_name="steps" model_dimension="2"/>
  <species_list default_species="empty">
    <species name="CO"/>
    <species name="empty"/>
  </species_list>
  <parameter_list>
    <parameter name="T" value="550"/>
    <parameter name="p_COgas" value="1e-3"/>
    <parameter name="A" value="7.5*angstrom**2"/>
    <parameter name="E_terrace" value="-1.35"/>
    <parameter name="E_step" value="-1.5"/>
    <parameter name="repulsion" value="0.06"/>
  </parameter_list>
  <lattice cell_size="5.6 0 0 0 2.8 0 0 0 10.0" default_layer="surface">
    <layer name="surface">
      <site type="terrace" pos="0.25 0.5 0.5" default_species="default_species"/>
      <site type="step" pos="0.75 0.5 0.5" default_species="CO"/>
    </layer>
  </lattice>
  <process_list>
    <process name="adsorb" rate_constant="p_COgas*bar*A/sqrt(2*pi*umass*m_CO/beta)">
      <condition species="empty" coord_name="terrace" coord_offset="0 0 0" coord_layer="surface"/>
      <action species="CO" coord_name="terrace" coord_offset="0 0 0" coord_layer="surface"/>
    </process>
    <process name="desorb" tof_count="{'desorption': 1}"
             rate_constant="p_COgas*bar*A/sqrt(2*pi*umass*m_CO/beta)*exp(beta*(E_terrace-mu_COgas)*eV)">
      <condition species="CO" coord_name="terrace" coord_offset="0 0 0" coord_layer="surface"/>
      <action species="empty" coord_name="terrace" coord_offset="0 0 0" coord_layer="surface"/>
    </process>
    <process name="to_step" rate_constant="1e5">
      <condition species="CO" coord_name="terrace" coord_offset="0 0 0" coord_layer="surface"/>
      <condition species="empty" coord_name="step" coord_offset="-1 0 0" coord_layer="surface"/>
      <action species="empty" coord_name="terrace" coord_offset="0 0 0" coord_layer="surface"/>
      <action species="CO" coord_name="step" coord_offset="-1 0 0" coord_layer="surface"/>
    </process>
    <process name="to_terrace" rate_constant="1e5*exp(beta*(E_step-E_terrace)*eV)"
             otf_rate="base_rate*exp(beta*repulsion*nr_CO_row*eV)">
      <condition species="CO" coord_name="step" coord_offset="0 0 0" coord_layer="surface"/>
      <condition species="empty" coord_name="terrace" coord_offset="1 0 0" coord_layer="surface"/>
      <action species="empty" coord_name="step" coord_offset="0 0 0" coord_layer="surface"/>
      <action species="CO" coord_name="terrace" coord_offset="1 0 0" coord_layer="surface"/>
      <bystander allowed_species="CO" flag="row" coord_name="step" coord_offset="0 1 0" coord_layer="surface"/>
      <bystander allowed_species="CO" flag="row" coord_name="step" coord_offset="0 -1 0" coord_layer="surface"/>
    </process>
  </process_list>
</kmc>
